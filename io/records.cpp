#include "freesig/io/records.hpp"

#include <csv.h>

#include <algorithm>
#include <span>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/stamps.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

// libcsv, fed a line at a time so that each record knows where it began.
class Tokenizer {
 public:
  explicit Tokenizer(char delimiter) : delimiter_(delimiter) {
    csv_init(&parser_, CSV_REPALL_NL | CSV_STRICT_FINI);
    csv_set_delim(&parser_, delimiter);
  }
  Tokenizer(const Tokenizer&) = delete;
  Tokenizer& operator=(const Tokenizer&) = delete;
  ~Tokenizer() { csv_free(&parser_); }

  /// The line on which a quoted cell that is still open began, or 0.
  [[nodiscard]] std::size_t open_line() const { return record_.line; }

  std::optional<Record> feed(const Line& line) {
    record_.line = record_.line == 0 ? line.number : record_.line;
    std::string text(delimiter_ == ' ' ? trimmed(line.text) : line.text);
    if (delimiter_ == ' ') {
      std::ranges::replace(text, '\t', ' ');
      text.erase(std::unique(text.begin(), text.end(),
                             [](char a, char b) { return a == ' ' && b == ' '; }),
                 text.end());
    }
    text += '\n';
    if (csv_parse(&parser_, text.data(), text.size(), add_cell, end_record, this) != text.size()) {
      fail_at(line.number, csv_strerror(csv_error(&parser_)));
    }
    return std::exchange(ended_, false) ? std::optional(std::exchange(record_, {})) : std::nullopt;
  }

 private:
  static void add_cell(void* text, std::size_t size, void* self) {
    static_cast<Tokenizer*>(self)->record_.cells.emplace_back(
        trimmed({static_cast<const char*>(text), size}));
  }
  static void end_record(int /*terminator*/, void* self) {
    static_cast<Tokenizer*>(self)->ended_ = true;
  }

  csv_parser parser_{};
  char delimiter_;
  Record record_;
  bool ended_ = false;
};

Record lone_record(const Line& line, char delimiter) {
  return Tokenizer(delimiter).feed(line).value_or(Record{});
}

// A spreadsheet's "#N/A" or "#####" in the first column is a hole, not a comment.
bool is_comment(std::string_view text) {
  text = trimmed(text);
  const std::size_t after = text.find_first_not_of('#');
  if (after != std::string_view::npos && after > 2 && (text[after] == ',' || text[after] == ';')) {
    return false;
  }
  return (text.starts_with('#') &&
          !is_missing_mark(text.substr(0, text.find_first_of(",;|\t ")))) ||
         text.starts_with("\"# ");
}

// A remark after a row of numbers, as numpy.loadtxt allows.
std::string_view without_remark(std::string_view text) {
  const std::size_t end = text.find_first_not_of("0123456789+-.eE/,;| \t");
  const bool remark = end != std::string_view::npos && end > 0 && text[end] == '#' &&
                      (text[end - 1] == ' ' || text[end - 1] == '\t') &&
                      is_comment(text.substr(end));
  return remark ? text.substr(0, end) : text;
}

// The delimiter that finds the most numbers in the last rows, where no title can mislead.
char choose_delimiter(std::span<const Line> lines, const ReadOptions& options) {
  constexpr std::size_t sample_bytes = 2000;
  std::vector<Line> sample;
  std::size_t bytes = 0;
  for (auto line = lines.rbegin(); line != lines.rend() && bytes < sample_bytes; ++line) {
    if (!is_comment(line->text) && std::ranges::any_of(line->text, is_digit)) {
      sample.push_back({line->number, without_remark(line->text)});
      bytes += line->text.size();
    }
  }
  const auto last_has = [&sample](char c) {
    return !sample.empty() && trimmed(sample.front().text).find(c) != std::string_view::npos;
  };

  char best = ',';
  std::pair<long, long> best_score{-1, 0};
  for (const char delimiter : {';', '\t', '|', ',', ' '}) {
    // Between tabs a space belongs to the cell, as in "1 234". A decimal comma separates nothing,
    // unless the numbers are quoted.
    if ((delimiter == ' ' && last_has('\t')) ||
        (delimiter == ',' && options.decimal_comma == true && !last_has('"'))) {
      continue;
    }
    std::pair<long, long> score{0, 0};
    for (const Line& line : sample) {
      for (const std::string& cell : lone_record(line, delimiter).cells) {
        if (looks_numeric(cell)) {
          ++score.first;
        } else if (cell.find_first_of(";\t|") != std::string::npos) {
          score.second -= 2;
        } else if (std::ranges::any_of(cell, is_letter) && is_date(cell)) {
          score.first += 2;  // As many as blanks would find in "2 Jan 2024".
        } else if (!cell.empty()) {
          --score.second;
        }
      }
    }
    const bool occurs = std::ranges::any_of(sample, [delimiter](const Line& line) {
      return line.text.find(delimiter) != std::string_view::npos;
    });
    if (score > best_score && (occurs || (delimiter == '\t' && options.decimal_comma == true))) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

std::size_t Record::width() const {
  return cells.rend() - std::find_if(cells.rbegin(), cells.rend(),
                                     [](const std::string& cell) { return !cell.empty(); });
}

bool Record::has_value() const { return std::ranges::any_of(cells, is_value); }

Records read_records(std::string_view bytes, const ReadOptions& options) {
  const std::vector<Line> all_lines = split_lines(bytes);
  const auto lines = std::span(all_lines).subspan(std::min(options.skip_lines, all_lines.size()));
  constexpr double spare_lines = 1000;
  const auto count = static_cast<double>(std::ranges::count_if(
      lines, [](const Line& line) { return !line.text.empty() && line.text.front() != '#'; }));
  if (count > limits::points + spare_lines) {
    require_at_most(count, limits::points, "the number of rows");
  }

  Records records;
  records.delimiter = choose_delimiter(lines, options);
  constexpr double bytes_per_cell = 200;
  // Runs of blanks overstate the cells, but every cell takes at least two bytes.
  const double cells =
      std::min(count + static_cast<double>(std::ranges::count(bytes, records.delimiter)),
               static_cast<double>(bytes.size()) / 2);
  require_memory(cells * bytes_per_cell, "holding the numbers exactly", "save them as .npy");

  Tokenizer tokenizer(records.delimiter);
  for (const Line& line : lines) {
    cancellation_point();
    const bool in_quotes = tokenizer.open_line() != 0;
    if (!in_quotes && is_comment(line.text)) {
      if (records.rows.empty()) {
        records.heading =
            lone_record({line.number, trimmed(line.text).substr(1)}, records.delimiter);
      }
    } else if (std::optional<Record> record =
                   tokenizer.feed({line.number, in_quotes ? line.text : without_remark(line.text)});
               record && record->width() > 0) {
      records.rows.push_back(std::move(*record));
    }
  }
  if (tokenizer.open_line() != 0) {
    fail_at(tokenizer.open_line(), "a quotation mark is never closed");
  }
  return records;
}

}  // namespace freesig::io
