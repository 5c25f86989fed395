#pragma once

#include "cli/subcommand.h"

namespace heliostat {

// Lists the commands in the order of `heliostat --help`.
std::span<const CommandGroup> Commands();

SubcommandPtr MakeRollback();
SubcommandPtr MakeRun();
SubcommandPtr MakeUp();
SubcommandPtr MakeApply();
SubcommandPtr MakeGet();
SubcommandPtr MakeLogs();
SubcommandPtr MakeOutputs();
SubcommandPtr MakeWait();
SubcommandPtr MakeWhy();
SubcommandPtr MakeDescribe();
SubcommandPtr MakeDiff();
SubcommandPtr MakeCheckout();
SubcommandPtr MakeRerun();
SubcommandPtr MakeStack();
SubcommandPtr MakeStop();
SubcommandPtr MakeSuspend();
SubcommandPtr MakeTop();
SubcommandPtr MakeResume();
SubcommandPtr MakeDelete();
SubcommandPtr MakeScale();
SubcommandPtr MakeUi();
SubcommandPtr MakeDashboard();
SubcommandPtr MakeExec();
SubcommandPtr MakePortForward();
SubcommandPtr MakeDebug();
SubcommandPtr MakeCheck();
SubcommandPtr MakeRender();
SubcommandPtr MakePack();
SubcommandPtr MakeOperator();
SubcommandPtr MakeInstall();
SubcommandPtr MakeServe();
SubcommandPtr MakeSetup();
SubcommandPtr MakeDoctor();

}  // namespace heliostat
