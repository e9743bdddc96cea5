// Every kind of compiler call works, without warnings, with a plugin option set.

// RUN: rm -rf %t && mkdir %t && cd %t && cp %s 'my fïle.c'
// DEFINE: %{cc} = svefold-cc -Werror -mllvm -svefold-lower=none

// RUN: %{cc} --version | FileCheck %s --check-prefix=VERSION
// RUN: svefold-cc -v 2>&1 | FileCheck %s --check-prefix=VERSION
// VERSION: clang version 22
// VERSION: Target: aarch64-unknown-linux-gnu

// RUN: %{cc} -E %s | FileCheck %s --check-prefix=EXPANDED
// EXPANDED: return 6 * 7
// RUN: %{cc} -MM %s | FileCheck %s --check-prefix=DEPENDS
// RUN: %{cc} -MD -MF deps -c %s && FileCheck %s --check-prefix=DEPENDS < deps
// DEPENDS: modes.o:

// RUN: %{cc} -O2 -S 'my fïle.c' -o a.s && %{cc} -c a.s && %{cc} a.o -o a && %emulate a
// RUN: cp a.s b.S && %{cc} b.S -o b && %emulate b
// RUN: %{cc} -O2 -save-temps %s -o c && test -s modes.s && %emulate c
// RUN: %{cc} -xc - -o d < %s && %emulate d
// RUN: %{cc} -xc-header %s -o header.pch && test -s header.pch
// RUN: echo '"my fïle.c" -o e -flto -mllvm -svefold-lower=all' > args && svefold-cc -O2 @args && %emulate e

// The option does arrive, in a compile and in a link.
// RUN: not svefold-cc -O2 -c %s -mllvm -svefold-lower=bogus 2>&1 | FileCheck %s --check-prefix=BOGUS
// RUN: not svefold-cc a.o -mllvm=-svefold-lower=bogus 2>&1 | FileCheck %s --check-prefix=BOGUS
// BOGUS: svefold-lower option: Cannot find option named 'bogus'

#define ANSWER 6 * 7
int main(void) { return ANSWER - 42; }
