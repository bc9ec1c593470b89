// Throws through functions that are probed, and prints how often.
#include <cstdio>
#include <stdexcept>

#ifdef __clang__
#define PROBED __attribute__((noinline))
#else
#define PROBED __attribute__((noipa))
#endif

namespace shop
{
volatile int sink;

PROBED int check(int item)
{
	if (item % 2)
		throw std::runtime_error("odd");
	return item * 10;
}

PROBED long check(const char *name)
{
	return *name;
}

struct Cart {
	~Cart()
	{
		sink = 0;
	}

	PROBED static int add(int item)
	{
		const Cart cart;

		return check(item) + 1;
	}
};

template <typename A, typename B> PROBED A sum(A a, B b)
{
	return a + b;
}

PROBED int order(int item)
{
	try {
		return Cart::add(item);
	} catch (const std::exception &) {
		return -1;
	}
}
} // namespace shop

int main()
{
	int thrown = 0;

	for (int item = 0; item < 10; item++)
		thrown += shop::order(item) < 0;
	std::printf("%d\n", thrown);
	return shop::check("A") + shop::sum(1, 2L) != 68;
}
