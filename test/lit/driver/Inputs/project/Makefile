quotients: main.o kernel.o
	$(CXX) $(LDFLAGS) $^ -o $@
