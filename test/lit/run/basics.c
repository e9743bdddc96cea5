// RUN: svefold run %s < /dev/null | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: 128 bits, root 2, input ''

// Every run gets the same input.
// RUN: echo word | svefold run %s --vl all | FileCheck %s --check-prefix=ALL
// ALL: 128 bits, root 2, input 'word'
// ALL-NEXT: 256 bits, root 2, input 'word'
// ALL-NEXT: 512 bits
// ALL-NEXT: 1024 bits
// ALL-NEXT: 2048 bits, root 2, input 'word'

// RUN: echo word | svefold run --check --vl=512,256 %s 2>&1 | FileCheck %s --check-prefix=SAME
// SAME: 512 bits, root 2, input 'word'
// SAME-NEXT: svefold: 512 bits: same as the -O0 build
// SAME-NEXT: 256 bits, root 2, input 'word'
// SAME-NEXT: svefold: 256 bits: same as the -O0 build

// Endless input does not hold up a program that stops reading.
// RUN: sh -c 'yes | svefold run "$0" --vl all -- -msve-vector-bits=1024+' %s | FileCheck %s --check-prefix=FIXED
// FIXED-NOT: 512 bits
// FIXED: 1024 bits, root 2, input 'y'
// FIXED-NEXT: 2048 bits, root 2, input 'y'

// RUN: sh -c 'svefold run "$0" -- -DEND="return 7" < /dev/null; test $? = 7' %s
// RUN: sh -c 'svefold run "$0" -- -DEND="abort()" < /dev/null; test $? = 134' %s

#include <arm_sve.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char word[16] = "";
  scanf("%15s", word);
  printf("%d bits, root %g, input '%s'\n", (int)svcntb() * 8, cbrt(8.0 * argc), word);
#ifdef END
  END;
#endif
}
