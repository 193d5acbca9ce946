// A big integer's limbs live in the collected heap. GMP reads them in place and writes each result
// to one scratch number, from which it is copied.
#include "vm/bigint.h"

#include <gmp.h>

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace toy {
namespace {

constexpr uint64_t kMaxBits = uint64_t{1} << 26;

// Any integer, as GMP wants to see it.
class View {
public:
  explicit View(Value integer) {
    if (isInt(integer)) {
      limb_ = std::abs(asInt(integer));
      mpz_roinit_n(number_, &limb_, asInt(integer) < 0 ? -1 : 1);
    } else {
      auto *blob = as<Blob>(integer);
      mpz_roinit_n(number_, reinterpret_cast<const mp_limb_t *>(bytesOf(blob)),
                   blob->extra * (blob->size / static_cast<int64_t>(sizeof limb_)));
    }
  }
  View(const View &) = delete;
  View &operator=(const View &) = delete;
  ~View() = default;

  [[nodiscard]] mpz_srcptr get() const { return number_; }
  [[nodiscard]] int sign() const { return mpz_sgn(number_); }
  [[nodiscard]] uint64_t bitCount() const { return mpz_sizeinbase(number_, 2); }

  // Of a number that is not negative: itself, or more than any integer has bits.
  [[nodiscard]] uint64_t asCount() const {
    return mpz_cmp_ui(number_, kMaxBits) > 0 ? kMaxBits + 1 : mpz_get_ui(number_);
  }

private:
  mp_limb_t limb_ = 0;
  mpz_t number_;
};

mpz_ptr scratch() {
  static mpz_t number;
  [[maybe_unused]] static const bool kIsReady = (mpz_init(number), true);
  return number;
}

void checkSize(uint64_t bitCount) {
  if (bitCount > kMaxBits)
    fail({"the integer is too large"});
}

Value fromGmp(mpz_srcptr number) {
  const size_t limbs = mpz_size(number);
  if (limbs <= 1 && mpz_fits_slong_p(number) != 0) {
    const int64_t small = mpz_get_si(number);
    if (small >= kMinInt && small <= kMaxInt)
      return fromInt(small);
  }
  checkSize(limbs * GMP_NUMB_BITS);
  Blob *blob = newBlob(Kind::BigInt, static_cast<int64_t>(limbs * sizeof(mp_limb_t)));
  blob->extra = mpz_sgn(number);
  std::memcpy(bytesOf(blob), mpz_limbs_read(number), blob->size);
  return fromObject(blob);
}

Value shift(Operator op, const View &x, const View &distance) {
  if (distance.sign() < 0)
    fail({"cannot shift by a negative distance"});
  (op == Operator::ShiftLeft ? mpz_mul_2exp : mpz_fdiv_q_2exp)(scratch(), x.get(),
                                                               distance.asCount());
  return fromGmp(scratch());
}

} // namespace

Value integerArithmetic(Operator op, Value a, Value b) {
  using enum Operator;
  const View x(a);
  const View y(b);
  if (op == ShiftLeft || op == ShiftRight)
    return shift(op, x, y);
  if ((op == FloorDivide || op == Modulo) && y.sign() == 0)
    fail({"division by zero"});
  // In the order of Operator.
  static constexpr void (*kFunctions[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
      mpz_add, mpz_sub, mpz_mul, nullptr, mpz_fdiv_q, mpz_fdiv_r, mpz_and, mpz_ior, mpz_xor};
  mpz_ptr result = scratch();
  kFunctions[static_cast<int>(op)](result, x.get(), y.get());
  return fromGmp(result);
}

Value integerPower(Value base, Value exponent) {
  const View x(base);
  const View y(exponent);
  uint64_t count = y.asCount();
  checkSize((x.bitCount() - 1) * count);
  // Only 0, 1 and -1 get here with a huge exponent, of which just the parity matters.
  if (count > kMaxBits)
    count = 2 + mpz_tstbit(y.get(), 0);
  mpz_pow_ui(scratch(), x.get(), count);
  return fromGmp(scratch());
}

double compareInteger(Value integer, Value number) {
  if (isInteger(number))
    return mpz_cmp(View(integer).get(), View(number).get());
  const double other = toDouble(number);
  return std::isnan(other) ? other : mpz_cmp_d(View(integer).get(), other);
}

// mpz_get_d truncates, whereas strtod rounds to nearest as the small integers do.
double integerToDouble(Value integer) {
  std::string text = integerToText(integer, 16);
  text.insert(text.starts_with('-') ? 1 : 0, "0x");
  return std::strtod(text.c_str(), nullptr);
}

Value integerFromDouble(double number) {
  if (!std::isfinite(number))
    fail({"cannot turn an infinity or nan into an int"});
  mpz_set_d(scratch(), number);
  return fromGmp(scratch());
}

std::string integerToText(Value integer, int base) {
  const View view(integer);
  std::string text(mpz_sizeinbase(view.get(), base) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), base, view.get())));
  return text;
}

Value integerFromText(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+'))
    text.remove_prefix(1);
  const bool isHex = text.starts_with("0x");
  const std::string digits(text.substr(isHex ? 2 : 0));
  if (digits.empty() || digits.find_first_not_of(isHex ? "0123456789abcdefABCDEF" : "0123456789") !=
                            std::string::npos)
    return Value::Nil;
  mpz_set_str(scratch(), digits.c_str(), isHex ? 16 : 10);
  if (isNegative)
    mpz_neg(scratch(), scratch());
  return fromGmp(scratch());
}

} // namespace toy
