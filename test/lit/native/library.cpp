// The C++ library works: containers, streams, exceptions and threads.
// RUN: svefold-c++ --svefold-native=256 -std=c++17 -O1 %s -o %t && %t | FileCheck %s

#include <arm_sve.h>
#include <complex>
#include <future>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <sstream>
#include <unordered_map>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual svint32_t scale(svint32_t V) const { return V; }
};
struct Doubler : Shape {
  svint32_t scale(svint32_t V) const override { return V + V; }
};

int main() {
  std::unordered_map<std::string, std::vector<int>> Lists;
  std::istringstream Input("a 1 b 2.5");
  std::string Key;
  for (double Number; Input >> Key >> Number;)
    Lists[Key].push_back(Number * 2);
  // CHECK: 0005 (0,2)
  std::cout << std::setw(4) << std::setfill('0') << Lists["b"][0] << ' '
            << std::pow(std::complex<float>(1, Lists.size() - 1), 2.0f).imag() * std::complex<float>(0, 1) << '\n';

  std::mutex Lock;
  auto Sum = std::async(std::launch::async, [&] {
    std::lock_guard<std::mutex> Held(Lock);
    auto Scale = &Shape::scale;
    return svaddv(svptrue_b32(), (Doubler().*Scale)(svindex_s32(0, 1)));
  });
  // CHECK: sum 56
  std::cout << "sum " << Sum.get() << '\n';
  try {
    Lists.at("c");
  } catch (const std::out_of_range &) {
    // CHECK: caught
    std::cout << "caught\n";
  }
}
