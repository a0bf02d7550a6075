#include "freesig/cli/command.hpp"

namespace freesig::cli {

// Each is defined in the file of its name under commands/.
std::unique_ptr<Command> make_kernel();
std::unique_ptr<Command> make_series();
std::unique_ptr<Command> make_signature();
std::unique_ptr<Command> make_expand();
std::unique_ptr<Command> make_list();
std::unique_ptr<Command> make_gram();
std::unique_ptr<Command> make_mmd();
std::unique_ptr<Command> make_moment();
std::unique_ptr<Command> make_verify();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_serve();
std::unique_ptr<Command> make_vectors();
std::unique_ptr<Command> make_develop();
std::unique_ptr<Command> make_pcfd();
std::unique_ptr<Command> make_sample();

std::vector<CommandEntry> all_commands() {
  std::vector<CommandEntry> commands;
  commands.push_back(
      {"kernel", "The kernel of one path or two, in doubles or certified", make_kernel()});
  commands.push_back({"series", "The exact terms of the kernel's series", make_series()});
  commands.push_back({"signature", "A path's exact signature, or its logarithm", make_signature()});
  commands.push_back({"expand", "The kernel or a scheme, expanded in symbols", make_expand()});
  commands.push_back({"list", "Pairings, Dyck words, trees and generations", make_list()});
  commands.push_back({"gram", "The Gram matrix of one collection of paths or two", make_gram()});
  commands.push_back({"mmd", "The MMD of two samples, and a permutation test", make_mmd()});
  commands.push_back({"moment", "A free or finite-N matrix moment", make_moment()});
  commands.push_back({"verify", "Check the paper's claims", make_verify()});
  commands.push_back(
      {"check", "Judge another implementation of a kernel or signature", make_check()});
  commands.push_back({"serve", "Answer the requests of check", make_serve()});
  commands.push_back({"vectors", "Write the frozen test vectors", make_vectors()});
  commands.push_back({"develop", "A kernel sampled by random developments", make_develop()});
  commands.push_back({"pcfd", "The path characteristic function distance", make_pcfd()});
  commands.push_back({"sample", "Seeded fractional Brownian paths", make_sample()});
  return commands;
}

}  // namespace freesig::cli
