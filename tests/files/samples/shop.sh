#!/bin/bash
# shellcheck disable=all
source ./money.sh
readonly LIMIT=3
add_item() {
    # a comment
    local secret_local=$1
    echo "$secret_local"
}
function checkout {
    add_item "$LIMIT"
}
