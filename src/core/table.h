#pragma once

#include <cassert>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// A vector that can be indexed only by one kind of handle, an enumeration based on `Index`.
template <class Key, class Value>
struct Table : std::vector<Value> {
  using std::vector<Value>::vector;

  decltype(auto) operator[](Key key) {
    assert(Index(key) < this->size());
    return std::vector<Value>::operator[](Index(key));
  }
  decltype(auto) operator[](Key key) const {
    assert(Index(key) < this->size());
    return std::vector<Value>::operator[](Index(key));
  }
};

}  // namespace lambent
