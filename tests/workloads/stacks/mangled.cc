/* Functions with the names that C++ and Rust give them. */
#include "burn.h"

extern "C" void from_rust(long ms) __asm__("_ZN4demo6engine4spin17h0123456789abcdefE");
extern "C" void from_newer_rust(long ms) __asm__("_RNvNtCs1234_4demo6engine5outer");

APART void from_rust(long ms)
{
	burn(ms);
}

APART void from_newer_rust(long ms)
{
	from_rust(ms);
	NO_TAIL_CALL();
}

namespace shop
{
template <typename Item> struct Cart {
	APART static void total(long ms)
	{
		from_newer_rust(ms);
		NO_TAIL_CALL();
	}
};
} // namespace shop

int main()
{
	shop::Cart<int>::total(100);
}
