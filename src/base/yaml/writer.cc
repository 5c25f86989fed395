#include "base/yaml/writer.h"

#include <cctype>

#include <yaml.h>

#include "base/json/text.h"
#include "base/yaml/scalar.h"

namespace heliostat {
namespace {

yaml_scalar_style_t StyleFor(std::string_view text) {
  // YAML 1.1 treats these characters as line breaks unless they are escaped.
  for (const std::string_view mark : {"\u0085", "\u2028", "\u2029"}) {
    if (text.contains(mark)) return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  }
  if (text.contains('\n')) return YAML_LITERAL_SCALAR_STYLE;
  // ReadYaml may refuse an unquoted no-break space.
  if (text.contains("\u00A0")) return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  const auto plain = ResolvePlainScalar(text);
  if (!plain || !plain->is_string() || text == "<<" || text == "=") {
    return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  }
  // Other YAML parsers would read such a string as a date or a base-60 number.
  const bool like_date = std::isdigit(static_cast<unsigned char>(text[0])) != 0 &&
                         text.find_first_of("-:") != std::string_view::npos;
  return like_date ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

class YamlWriter {
 public:
  YamlWriter() {
    CHECK(yaml_emitter_initialize(&emitter_) == 1);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    yaml_emitter_set_output(&emitter_, Append, &text_);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string Write(const Json& value) {
    Emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    Emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    Value(value);
    Emit(yaml_document_end_event_initialize(&event_, 1));
    Emit(yaml_stream_end_event_initialize(&event_));
    return text_;
  }

 private:
  static int Append(void* text, unsigned char* bytes, size_t size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void Emit(int initialized) {
    CHECK(initialized == 1 && yaml_emitter_emit(&emitter_, &event_) == 1);
  }

  void Scalar(const std::string& text, yaml_scalar_style_t style) {
    Emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr,
                                      reinterpret_cast<const yaml_char_t*>(text.c_str()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  void String(std::string_view text) { Scalar(ToValidUtf8(text), StyleFor(text)); }

  void Value(const Json& value) {
    if (value.is_object()) {
      Emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for (const auto& field : value.get_object()) {
        String(field.key());
        Value(field.value());
      }
      Emit(yaml_mapping_end_event_initialize(&event_));
    } else if (value.is_array()) {
      Emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for (const Json& item : value.get_array()) Value(item);
      Emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_string()) {
      String(value.get_string());
    } else {
      Scalar(WriteJson(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string text_;
};

}  // namespace

std::string WriteYaml(const Json& value) { return YamlWriter().Write(value); }

}  // namespace heliostat
