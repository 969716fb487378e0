#include <new>

#include <mimalloc.h>

// mimalloc's own operator new ends the process, where one request has only asked for too much.
void* operator new(std::size_t size) {
  void* memory = mi_malloc(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void* operator new[](std::size_t size) {
  return operator new(size);
}

void operator delete(void* memory) noexcept {
  mi_free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  mi_free(memory);
}

void operator delete[](void* memory) noexcept {
  mi_free(memory);
}

void operator delete[](void* memory, std::size_t /*size*/) noexcept {
  mi_free(memory);
}
