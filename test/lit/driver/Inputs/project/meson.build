project('quotients', 'c', 'cpp')
test('quotients', executable('quotients', 'main.cpp', 'kernel.c'))
