// Many small functions and no headers, so that the pass manager is most of the
// compile.

#define ONE(n)                                                                 \
  static int scaled##n(int x) { return x * 1##n + 1; }                         \
  int pick##n(const int *a, int i) {                                           \
    return (i > 1##n ? scaled##n(a[i]) : 0) + a[1##n];                         \
  }
#define FOUR(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3)
#define SIXTEEN(n) FOUR(n##0) FOUR(n##1) FOUR(n##2) FOUR(n##3)
#define SIXTY_FOUR(n) SIXTEEN(n##0) SIXTEEN(n##1) SIXTEEN(n##2) SIXTEEN(n##3)

SIXTY_FOUR(0)
SIXTY_FOUR(1)
SIXTY_FOUR(2)
SIXTY_FOUR(3)

int main() {}
