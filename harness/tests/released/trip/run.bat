@echo off
rem Builds and runs each case. Afterwards, give this folder to `unwindle judge`.
rem   run.bat [COMPILER [FLAG...]]     such as: run.bat clang-cl /O2
rem With no compiler named, what is not built yet is built with cl /O2. LINKER may name lld-link.
setlocal
pushd "%~dp0"
set "COMPILER=%*"
if not defined COMPILER set "COMPILER=cl /O2"
if not defined LINKER set "LINKER=link"
set "REBUILD=%~1"
ver > system.txt
if defined WINECONFIGDIR echo under Wine>> system.txt
call :case 1-case 10
popd
exit /b 0

:case
echo %1
pushd %1
if defined REBUILD if exist program.exe del program.exe
if exist progress del progress
if exist traces del traces
if exist program.exe goto run
echo %COMPILER% > compiler.txt
if exist case.obj del case.obj
call %COMPILER% @compile.rsp > build.log 2>&1
if exist case.obj call %LINKER% @link.rsp >> build.log 2>&1
if not exist program.exe goto done
:run
set LEFT=%2
:again
.\program.exe > output
if %errorlevel%==42 goto done
set /a LEFT=LEFT-1
if not %LEFT%==0 goto again
:done
popd
exit /b 0
