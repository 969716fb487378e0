#include <new>

#include <mimalloc.h>

// mimalloc's own operator new ends the process, where one request has only asked for too much.
// NOLINTBEGIN(misc-new-delete-overloads): its operator delete will do.
void* operator new(std::size_t size) {
  void* memory = mi_malloc(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void* operator new[](std::size_t size) {
  return operator new(size);
}
// NOLINTEND(misc-new-delete-overloads)
