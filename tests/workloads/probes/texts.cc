/* C++'s strings, references, classes and overloads. */
#include <atomic>
#include <string>
#include <string_view>

#define APART __attribute__((noinline))

volatile long sink;

APART void use(const void *anything)
{
	__asm__ volatile("" : : "r"(anything) : "memory");
}

namespace other
{
int opened = 1;
}

namespace shop
{
int opened = 12;

enum class Size : unsigned char {
	Small,
	Large = 200
};

struct Item {
	long code = 77;
};

class Cart : Item
{
	std::string owner = "a name too long to fit inside the string";
	Size size = Size::Large;
	std::atomic<int> users{ -3 };

      public:
	APART long add(const std::string &what, std::string_view note, int &count)
	{
		use(this);
		sink = count + opened; /* @add */
		use(&what);
		use(note.data());
		sink = note.size();
		return code + count;
	}
};

APART int label(int n)
{
	return sink = n;
}

APART std::string label(long n)
{
	return std::string(n, 'x');
}

template <class T> APART T twice(T x)
{
	sink = x;
	return x + x;
}

APART char twice(char x)
{
	use(&x);
	return x;
}

template <class T> struct Box {
	__attribute__((always_inline)) T open(T key)
	{
		sink = key;
		use(this);
		return key;
	}
};
} // namespace shop

int main(int argc, char **argv)
{
	shop::Cart cart;
	int count = 3 * argc;

	sink = cart.add(std::string("te\0a", 4), std::string_view("green leaves", 5 * argc), count);
	sink = shop::label(argc) + shop::label(2L * argc).size();
	sink = shop::twice(3 * argc) + shop::twice(4L * argc) + shop::twice(char(5 * argc));
	sink = shop::Box<int>().open(6 * argc) + shop::Box<long>().open(7 * argc);
	return other::opened - 1;
}
