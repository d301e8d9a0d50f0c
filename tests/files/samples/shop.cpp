#include "money.h"
namespace shop {
constexpr int LIMIT = 3;
template <typename T>
class SHOP_EXPORT Cart : public Base {
 public:
  ~Cart();
  bool operator==(const Cart& other) const;
  int addItem(const char* name,
              T price) SHOP_LOCKED(mutex) {
    // a comment
    int secretLocal = 1;
    return secretLocal;
  }
 private:
  const char* owner;
};
void checkout(Cart<int>& cart) {}
}
