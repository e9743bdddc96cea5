// Vectors, tuples and predicates arrive whole when they overflow the host's registers.
// RUN: svefold-c++ --svefold-native=256 -O0 %s -o %t && %t
// RUN: svefold-c++ --svefold-native=128 --svefold-native-cpu=x86-64 -O2 %s -o %t && %t

#include <arm_sve.h>
#include <stdio.h>
#include <string.h>

alignas(16) static unsigned char Bytes[2048];

template <int N, class T> T pattern() { return *reinterpret_cast<T *>(Bytes + 16 * N); }

template <int N, class T> [[gnu::noinline]] bool holds(T *Value) {
  alignas(16) unsigned char Got[1024] = {}, Wanted[1024] = {};
  *reinterpret_cast<T *>(Got) = *Value;
  *reinterpret_cast<T *>(Wanted) = pattern<N, T>();
  return !memcmp(Got, Wanted, sizeof Got);
}

template <class T> [[gnu::noinline]] T receive(bool &Right, T A, T B, T C, T D, T E, T F, T G, T H, T I, T J) {
  Right = holds<0>(&A) & holds<1>(&B) & holds<2>(&C) & holds<3>(&D) & holds<4>(&E) & holds<5>(&F) &
          holds<6>(&G) & holds<7>(&H) & holds<8>(&I) & holds<9>(&J);
  return J;
}

template <class T> bool passes() {
  bool Right;
  T Last = receive(Right, pattern<0, T>(), pattern<1, T>(), pattern<2, T>(), pattern<3, T>(), pattern<4, T>(),
                   pattern<5, T>(), pattern<6, T>(), pattern<7, T>(), pattern<8, T>(), pattern<9, T>());
  if (Right && holds<9>(&Last))
    return true;
  puts(__PRETTY_FUNCTION__);
  return false;
}

int main() {
  for (unsigned I = 0; I < sizeof Bytes; ++I)
    Bytes[I] = I * I / 7;
  return !(passes<svbool_t>() & passes<svboolx2_t>() & passes<svfloat16_t>() & passes<svbfloat16_t>() &
           passes<svint64x3_t>());
}
