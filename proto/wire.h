// Converts between the engine's types and the messages of airlane.v1, for both
// the server and the SDK.
//
// Each message has one LayoutOf() function, in a wire_*.h file, which pairs its
// fields with the members of an engine type:
//
//   constexpr auto LayoutOf(Wire<v1::Capsule>) {
//     return Fields<Capsule>(WIRE(radius), WIRE(length));
//   }
//
// ToWire(), FromWire() and TryFromWire() all follow that list, and the compiler
// checks its names. The few parts that are converted by hand are in the
// wire_*.cc files, or marked ByHand. Reading checks only that required fields
// are there, and that some enums have known values. The engine checks the rest.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/repeated_field.h"

// A field, and the member of the same name. A member that is a std::optional is
// sent if it has a value.
#define WIRE(field) WIRE_AS(field, it.field)

// A field, and its member as an expression of `it`, the engine's value. If that
// computes something, such as `it.list.size()`, the field is only written.
#define WIRE_AS(field, member) WIRE_AS_IF(field, member, wire::Always())

// A field that is sent only if the condition holds. If the field is absent, the
// member keeps its default.
#define WIRE_IF(field, condition) WIRE_AS_IF(field, it.field, condition)

#define WIRE_AS_IF(field, member, condition)                       \
  wire::Field(                                                     \
      #field, [](auto& it) -> decltype(auto) { return (member); }, \
      []([[maybe_unused]] const auto& it) { return condition; },   \
      [](const auto& m) -> decltype(auto) { return m.field(); },   \
      [](const auto& m) -> decltype(m.has_##field()) {             \
        return m.has_##field();                                    \
      },                                                           \
      [](auto& m, const auto& value) {                             \
        if constexpr (requires { m.mutable_##field(); }) {         \
          ToWire(value, *m.mutable_##field());                     \
        } else {                                                   \
          m.set_##field(ToWire<decltype(m.field())>(value));       \
        }                                                          \
      })

// A field of a oneof, and the variant's alternative that it stands for.
#define WIRE_CASE(field, Type) WIRE_CASE_AS(field, Type, )
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is such as `.name`.
#define WIRE_CASE_AS(field, Type, member)                 \
  wire::Case(std::type_identity<Type>(),                  \
             WIRE_AS_IF(field, std::get<Type>(it) member, \
                        std::holds_alternative<Type>(it)))
// NOLINTEND(bugprone-macro-parentheses)

namespace airlane {

// Selects the LayoutOf() overload for a message or an enum.
template <typename Message>
struct Wire {};

// Returns the INVALID_ARGUMENT error for a required field that is absent.
inline absl::Status Missing(absl::string_view field) {
  return absl::InvalidArgumentError(absl::StrCat(field, " is required"));
}

// Protocol Buffers cannot carry a string that is not UTF-8, and would fail the
// whole message without saying why. So any text that is not ASCII is escaped,
// and the server refuses such a name like any other invalid one.
inline std::string EscapeName(const std::string& name) {
  const bool ascii =
      std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; });
  return ascii ? name : absl::CHexEscape(name);
}

// Writes `value` to a message, a repeated field, a string, an enum or a number.
template <typename Value, typename Out>
void ToWire(const Value& value, Out& out) {
  if constexpr (std::is_arithmetic_v<Out>) {
    out = static_cast<Out>(value);
  } else if constexpr (std::same_as<Out, std::string>) {
    out = EscapeName(value);
  } else if constexpr (requires { out.Add(); }) {
    out.Reserve(out.size() + static_cast<int>(value.size()));
    for (const auto& item : value) ToWire(item, *out.Add());
  } else {
    LayoutOf(Wire<Out>()).Write(value, out);
  }
}

template <typename Out>
Out ToWire(const auto& value) {
  Out out{};
  ToWire(value, out);
  return out;
}

// The inverse of ToWire(). The first error goes to `error`, which is an
// absl::Status, and reading goes on.
template <typename In, typename Value>
void FromWire(const In& in, Value& value, auto& error) {
  if constexpr (std::is_arithmetic_v<In> || std::same_as<In, std::string>) {
    value = in;
  } else if constexpr (requires { in.Get(0); }) {
    if (!in.empty()) value.resize(static_cast<size_t>(in.size()));
    for (size_t i = 0; const auto& item : in) FromWire(item, value[i++], error);
  } else {
    LayoutOf(Wire<In>()).Read(in, value, error);
  }
}

// The engine's type for a message.
template <typename Message>
using ValueOf = decltype(LayoutOf(Wire<Message>()))::Value;

template <typename Message>
absl::StatusOr<ValueOf<Message>> TryFromWire(const Message& message) {
  ValueOf<Message> value{};
  absl::Status error;
  FromWire(message, value, error);
  if (!error.ok()) return error;
  return value;
}

// Stands in for the error where a message cannot be invalid.
struct CannotFail {};

// Does not compile for a message that can be invalid: use TryFromWire().
template <typename Message>
ValueOf<Message> FromWire(const Message& message) {
  ValueOf<Message> value{};
  CannotFail no_error;
  FromWire(message, value, no_error);
  return value;
}

template <typename Message>
std::vector<ValueOf<Message>> FromWire(
    const google::protobuf::RepeatedPtrField<Message>& messages) {
  std::vector<ValueOf<Message>> values;
  values.reserve(static_cast<size_t>(messages.size()));
  for (const Message& message : messages) values.push_back(FromWire(message));
  return values;
}

// The parts of a layout. Each has Write(it, message) and
// Read(message, it, error).
namespace wire {

// The condition of a field that is always sent.
using Always = std::true_type;

// WIRE() makes one of these. `Has` cannot be called if the field does not track
// whether it is set.
template <typename Member, typename Condition, typename Get, typename Has,
          typename Set>
struct Field {
  constexpr Field(const char* field, Member, Condition, Get, Has, Set)
      : name(field) {}

  static bool IsIn(const auto& message) { return Has()(message); }

  void Write(const auto& it, auto& message) const {
    if (!Condition()(it)) return;
    const auto& member = Member()(it);
    if constexpr (requires { member.has_value(); }) {
      if (member) Set()(message, *member);
    } else {
      Set()(message, member);
    }
  }

  void Read(const auto& message, auto& it, auto& error) const {
    using Reference = decltype(Member()(it));
    if constexpr (requires { Member()(it).has_value(); }) {
      if (!IsIn(message)) return Member()(it).reset();
      FromWire(Get()(message), Member()(it).emplace(), error);
    } else if constexpr (std::is_reference_v<Reference>) {
      // A message that is always sent is read even if it is absent, so that its
      // required fields are reported.
      constexpr bool kAlwaysRead =
          std::same_as<decltype(Condition()(it)), Always> &&
          std::is_reference_v<decltype(Get()(message))>;
      if constexpr (!kAlwaysRead && requires { Has()(message); }) {
        if (!IsIn(message)) return;
      }
      FromWire(Get()(message), Member()(it), error);
    }
  }

  const char* name;
};

// WIRE_CASE() makes one of these.
template <typename Type, typename F>
struct Case : F {
  constexpr Case(std::type_identity<Type>, F field) : F(field) {}

  void Read(const auto& message, auto& it, auto& error) const {
    if (!F::IsIn(message)) return;
    it.template emplace<Type>();
    F::Read(message, it, error);
  }
};

}  // namespace wire

// A part of a layout that is converted by hand, with two lambdas.
template <typename Writer, typename Reader>
struct ByHand {
  constexpr ByHand(Writer writer, Reader reader)
      : write(writer), read(reader) {}

  void Write(const auto& it, auto& message) const { write(it, message); }
  void Read(const auto& message, auto& it, auto& error) const {
    read(message, it, error);
  }

  Writer write;
  Reader read;
};

// The layout of a message that is converted to and from `V`. Parts are read in
// order, so the first that is wrong gives the error. A layout may itself be a
// part, so that messages can share fields.
template <typename V = void>
constexpr auto Fields(auto... parts) {
  const ByHand all(
      [=](const auto& it, auto& message) { (parts.Write(it, message), ...); },
      [=](const auto& message, auto& it, auto& error) {
        (parts.Read(message, it, error), ...);
      });
  struct AllFields : decltype(all) {
    using Value [[maybe_unused]] = V;
  };
  return AllFields{all};
}

// A part that writes nothing, and checks or completes what was read.
constexpr auto OnRead(auto read) {
  return ByHand([](const auto&, auto&) {}, read);
}

// A `bytes` field for text that is not a name, and so is sent as it is.
#define WIRE_BYTES(field)                                              \
  ByHand([](const auto& it, auto& out) { out.set_##field(it.field); }, \
         [](const auto& in, auto& it, auto&) { it.field = in.field(); })

// A field whose absence is an error. The error names the field, after `prefix`.
constexpr auto Required(auto field, const char* prefix = "") {
  return Fields(OnRead([=](const auto& message, auto&, absl::Status& error) {
                  if (!field.IsIn(message)) {
                    error.Update(Missing(absl::StrCat(prefix, field.name)));
                  }
                }),
                field);
}

// The layout of a message that is one oneof. If no known field of it is set,
// the error says that `what` is required.
template <typename Variant>
constexpr auto OneOf(const char* what, auto... cases) {
  static_assert(sizeof...(cases) == std::variant_size_v<Variant>);
  return Fields<Variant>(
      cases..., OnRead([=](const auto& message, auto&, absl::Status& error) {
        if (!(cases.IsIn(message) || ...)) error.Update(Missing(what));
      }));
}

// The layout of an enum. `values` has the proto's value for each of the
// engine's, in order from `first`. Any other value leaves the member's default.
template <typename E, typename Proto, size_t N>
constexpr auto Enum(const Proto (&values)[N], E first = {}) {
  const auto base = static_cast<size_t>(first);
  return Fields<E>(ByHand(
      [base, table = std::to_array(values)](E it, Proto& out) {
        out = table.at(static_cast<size_t>(it) - base);
      },
      [base, table = std::to_array(values)](Proto in, E& it, auto&) {
        for (size_t i = 0; i < N; ++i) {
          if (table[i] == in) it = static_cast<E>(base + i);
        }
      }));
}

// Like Enum(), but an unknown value is an error that names `what`.
template <typename E, typename Proto, size_t N>
constexpr auto StrictEnum(const char* what, const Proto (&values)[N]) {
  const auto check = [what, table = std::to_array(values)](
                         Proto in, E&, absl::Status& error) {
    if (std::ranges::count(table, in) == 0) {
      error.Update(Missing(absl::StrCat(what, " that this server knows")));
    }
  };
  return Fields<E>(Enum<E>(values), OnRead(check));
}

}  // namespace airlane
