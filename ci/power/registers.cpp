// ELFv2 passes and returns packs, and structs of up to eight floats or packs, in registers.
// machine_code.py compiles these functions and expects no load or store in them.
#include "platforms/pack.hpp"

namespace lilliput::probe {

template <class T, int Count>
struct Several {
  T value[Count];
};

Floats pack(Floats a, Floats b, Mask mask) { return select(mask, a * b, a); }

Several<Floats, 3> three_packs(Several<Floats, 3> a, Floats scale) {
  return {{a.value[1] * scale, a.value[2] * scale, a.value[0] * scale}};
}

template <class T>
Several<T, 8> returned(T a, T b) {
  return {{a, b, a + b, a - b, a * b, a / b, a * a, b * b}};
}

template <class T>
T passed(Several<T, 8> eight) {
  return eight.value[0] + eight.value[7];
}

template Several<float, 8> returned(float, float);
template Several<Floats, 8> returned(Floats, Floats);
template float passed(Several<float, 8>);
template Floats passed(Several<Floats, 8>);

}  // namespace lilliput::probe
