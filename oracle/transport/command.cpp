#include "freesig/oracle/transport/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/text.hpp"
#include "freesig/oracle/verdict/observation.hpp"

namespace freesig::oracle {
namespace {

constexpr int tries_for_a_first_answer = 8;
constexpr int most_stray_lines = 20'000;
constexpr std::size_t large_request_points = 200;

bool is_blank(const std::string& line) {
  return line.find_first_not_of(" \t\r") == std::string::npos;
}

void add_once(std::vector<Incident>& incidents, Mishap mishap, const std::string& detail) {
  if (std::ranges::find(incidents, mishap, &Incident::mishap) == incidents.end()) {
    incidents.push_back({mishap, detail});
  }
}

}  // namespace

Command::Command(std::vector<std::string> words, double timeout)
    : words_(std::move(words)), timeout_(timeout) {
  if (!std::isfinite(timeout) || timeout <= 0) {
    throw InputError("the timeout must be a positive number of seconds");
  }
}

// One hang has already failed the run, so a shorter wait after it cannot change the verdict.
Seconds Command::patience_for(bool large) const {
  const Seconds full = large ? 3 * timeout_ : timeout_;
  const Seconds usual = large ? slowest_[0] + slowest_[1] : slowest_[0];
  return has_hung_ ? std::min(full, Seconds(0.5) + 3 * usual) : full;
}

Reply Command::ask(const Request& request) {
  const Deadline start = Clock::now();
  if (!process_) {
    try {
      process_.emplace(words_);
    } catch (const Error& error) {
      if (failures_ == 0) {
        throw;
      }
      return {.incidents = {{Mishap::crash, error.what()}}, .hopeless = true};
    }
  }
  const bool large =
      request.longest() * std::max(request.xs.size(), request.ys.size()) > large_request_points ||
      request.quantity == Quantity::gram;
  const bool had_hung = has_hung_;
  Reply reply = converse(request, patience_for(large));
  previous_id_ = request.id;
  const Seconds spent = Clock::now() - start;
  if (process_) {
    has_answered_ = true;
    slowest_.at(large ? 1 : 0) = std::max(slowest_.at(large ? 1 : 0), spent);
    return reply;
  }
  ++failures_;
  if (reply.incidents.back().mishap != Mishap::hang) {
    lost_to_restarts_ += spent;
  } else if (had_hung) {
    lost_to_hangs_ += spent;
  }
  const Seconds budget = 3 * std::max(timeout_, Seconds(default_timeout_seconds));
  reply.hopeless = (!has_answered_ && failures_ >= tries_for_a_first_answer) ||
                   lost_to_hangs_ > budget || lost_to_restarts_ > 10 * budget;
  return reply;
}

// Stops the process unless it answers.
Reply Command::converse(const Request& request, Seconds patience) {
  Process& process = process_.value();
  process.send(request_line(request) + '\n');
  const Deadline deadline = Clock::now() + patience;
  const auto lookup = [&](const std::string& id) { return id == request.id ? &request : nullptr; };
  std::vector<Incident> incidents;
  std::string line;
  for (int stray = 0;; ++stray) {
    const Process::Event event = process.next(line, deadline);
    if (event == Process::Event::ended) {
      incidents.push_back({process.succeeded() ? Mishap::no_answer : Mishap::crash,
                           with_error_output("the command " + process.ending())});
      break;
    }
    if (event == Process::Event::timeout) {
      incidents.push_back(describe_hang(request, patience));
      break;
    }
    if (event == Process::Event::overlong || stray == most_stray_lines) {
      incidents.push_back({Mishap::no_answer, "the command flooded its output, and was stopped"});
      break;
    }
    if (is_blank(line)) {
      continue;
    }
    ReplyLine parsed = parse_reply(line, lookup);
    if (parsed.id == request.id) {
      parsed.reply.incidents.insert(parsed.reply.incidents.begin(), incidents.begin(),
                                    incidents.end());
      return parsed.reply;
    }
    if (!parsed.id && line.find(request.id) != std::string::npos && line.starts_with('{')) {
      incidents.push_back({Mishap::malformed, "not valid JSON, or no \"id\": " + line});
      break;
    }
    if (!parsed.id && parsed.has_answer) {
      incidents.push_back({Mishap::malformed, "an answer with no \"id\": " + line});
      break;
    }
    add_once(incidents, parsed.has_answer ? Mishap::out_of_turn : Mishap::noise, line);
    // After a repeat of the previous answer, the right one may still come.
    if (parsed.has_answer && parsed.id != previous_id_) {
      break;
    }
  }
  process_.reset();
  return {.incidents = incidents};
}

Incident Command::describe_hang(const Request& request, Seconds patience) {
  std::string text = fmt::format("no answer in {:.3g} s", patience.count());
  if (has_hung_) {
    text += " (the wait is shortened after the first hang)";
  } else {
    std::string line;
    process_.value().close_input();
    if (process_.value().next(line, Clock::now() + Seconds(1)) == Process::Event::line &&
        line.find(request.id) != std::string::npos) {
      text += "; it came once the input was closed, so end it with a newline and flush the output";
    }
  }
  has_hung_ = true;
  return {Mishap::hang, with_error_output(text)};
}

std::string Command::with_error_output(const std::string& text) const {
  const std::string& tail = process_.value().error_tail();
  const std::string trimmed = tail.substr(0, tail.find_last_not_of(" \r\n") + 1);
  return trimmed.empty() ? text : fmt::format("{}; its standard error ends: {}", text, trimmed);
}

void Command::finish(Report& report) {
  if (!process_) {
    return;
  }
  process_->close_input();
  const Deadline deadline = Clock::now() + Seconds(2);
  std::string line;
  Process::Event event = Process::Event::line;
  while (event == Process::Event::line && is_blank(line)) {
    event = process_->next(line, deadline);
  }
  if (event == Process::Event::line || event == Process::Event::overlong) {
    report.add({"end", "protocol", "noise", "nothing after the last reply", quoted_line(line),
                advice(Mishap::noise)});
  } else if (event == Process::Event::timeout) {
    report.notes.emplace_back("the command was killed 2 s after its input ended");
  } else if (!process_->succeeded()) {
    report.notes.push_back(
        quoted_line(with_error_output("after its input ended, the command " + process_->ending())));
  }
  process_.reset();
}

}  // namespace freesig::oracle
