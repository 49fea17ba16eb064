@echo off
rem Double-click to start talkboard in the default WSL distribution and open it in the browser.
rem The board is that of the folder this file is in, or of a folder dropped on it.
setlocal
title talkboard
set "TALKBOARD_FOLDER=%~dp0."
if not "%~1"=="" set "TALKBOARD_FOLDER=%~f1"
where wsl.exe >nul 2>nul
if errorlevel 1 (
  echo talkboard runs in WSL, which is not installed. Install it with: wsl --install
  pause
  exit /b 1
)
rem WSLENV carries the folder over as a Linux path, so no shell ever parses its name.
set "WSLENV=TALKBOARD_FOLDER/p:%WSLENV%"
wsl.exe --exec bash -lic "cd \"$TALKBOARD_FOLDER\" && exec talkboard"
if errorlevel 1 (
  echo.
  echo talkboard stopped with an error. If it was not found, install it inside WSL: see its README.
  pause
  exit /b 1
)
