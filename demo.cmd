@echo off
rem Runs the sample jobs on the embedded store, and shows their log.
setlocal
cd /d "%~dp0"
call .mvn\build-if-missing.cmd logging-samples logging-samples\target\samples.jar
if errorlevel 1 exit /b 1
call .\etltrail.cmd --version >nul
if errorlevel 1 exit /b 1
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
for %%s in (delta-load csv-import plain-java client-refresh item-sync) do (
    "%JAVA%" --enable-native-access=ALL-UNNAMED -jar logging-samples\target\samples.jar %%s 1>&2
    if errorlevel 1 exit /b 1
)

for %%c in ("runs --limit 7" "record P-4711" "show import_products" "watermark") do (
    echo.
    echo ^> etltrail %%~c
    call .\etltrail.cmd %%~c
    if errorlevel 1 exit /b 1
)
