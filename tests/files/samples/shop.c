#include "money.h"
#define LIMIT 3
typedef struct {
    char *owner;
    void (*on_change)(int);
} Cart;
enum size { SMALL, LARGE };
void checkout(Cart *cart);
char *add_item(char *name,
               int price)
{
    /* a comment */
    char *secret_local = name;
    return secret_local;
}
