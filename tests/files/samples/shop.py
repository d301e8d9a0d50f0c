"""A shop."""

import os.path
from decimal import Decimal

LIMIT = 3


class Cart:
    """Holds items."""

    owner: str = ""

    @staticmethod
    def add_item(
        name: str,  # as printed
        price: Decimal = Decimal(0),
    ) -> str:
        # a comment
        secret_local = os.path.basename(name)

        def nested():
            return secret_local

        return f"{nested()} {price}"


async def checkout(cart):
    return cart
