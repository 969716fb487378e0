#include "conversation/seal.hpp"

#include <memory>
#include <stdexcept>

#include <openssl/evp.h>
#include <openssl/rand.h>

namespace nowline::conversation {
namespace {

// The nonce, the tag, and then the text.
constexpr int nonce_bytes = 12;
constexpr int tag_bytes = 16;
constexpr std::size_t head_bytes = nonce_bytes + tag_bytes;

bool apply_cipher(std::string& bytes, const Digest& key, bool seals) {
  auto* nonce = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned char* tag = nonce + nonce_bytes;
  unsigned char* text = tag + tag_bytes;
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free);
  int size = 0;
  return (!seals || RAND_bytes(nonce, nonce_bytes) == 1) &&
         EVP_CipherInit_ex(cipher.get(), EVP_aes_128_gcm(), nullptr,
                           reinterpret_cast<const unsigned char*>(key.bytes.data()), nonce,
                           seals ? 1 : 0) == 1 &&
         EVP_CipherUpdate(cipher.get(), text, &size, text,
                          static_cast<int>(bytes.size() - head_bytes)) == 1 &&
         (seals || EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_TAG, tag_bytes, tag) == 1) &&
         EVP_CipherFinal_ex(cipher.get(), text, &size) == 1 &&
         (!seals || EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_GET_TAG, tag_bytes, tag) == 1);
}

}  // namespace

std::string sealed(std::string_view text, const Digest& key) {
  std::string bytes = std::string(head_bytes, '\0').append(text);
  if (!apply_cipher(bytes, key, true)) {
    throw std::runtime_error("OpenSSL could not encrypt the request");
  }
  return bytes;
}

std::optional<std::string> unsealed(std::string_view bytes, const Digest& key) {
  std::string text(bytes);
  return text.size() >= head_bytes && apply_cipher(text, key, false)
             ? std::optional(text.substr(head_bytes))
             : std::nullopt;
}

}  // namespace nowline::conversation
