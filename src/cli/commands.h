#pragma once

#include <memory>

#include "cli/command.h"

namespace lambent::cli {

std::unique_ptr<Command> render_command();
std::unique_ptr<Command> solve_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> view_command();
std::unique_ptr<Command> passes_command();
std::unique_ptr<Command> mesh_command();
std::unique_ptr<Command> measure_command();
std::unique_ptr<Command> viewfactors_command();
std::unique_ptr<Command> info_command();

/// In the order of the help.
inline constexpr std::array command_makers{
    render_command,       //
    solve_command,        //
    export_command,       //
    view_command,         //
    passes_command,       //
    mesh_command,         //
    measure_command,      //
    viewfactors_command,  //
    info_command,         //
};

/// The manual page, in roff.
std::string manual_page();

}  // namespace lambent::cli
