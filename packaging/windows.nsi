; Installs for the current user alone, and so needs no administrator. Run build.py.
Unicode true
; Debian's NSIS can make a 64-bit installer, which Wine runs without its 32-bit half.
!if /FileExists "${NSISDIR}/Stubs/lzma-amd64-unicode"
  Target amd64-unicode
!endif
RequestExecutionLevel user
SetCompressor lzma
!include MUI2.nsh

!define PROGRAM "$INSTDIR\stammbaum-window.exe"
!define CLASSES "Software\Classes"
!define REMOVAL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Stammbaum"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"

Name "Stammbaum"
OutFile "${OUT}"
; There is no choice of folder, so that removing the program can touch nothing of the user's.
InstallDir "$LOCALAPPDATA\Programs\Stammbaum"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be deleted, and must not lose its libraries.
!macro RemoveProgram
  ClearErrors
  Delete "${PROGRAM}"
  Delete "$INSTDIR\stammbaum.exe"
  IfErrors 0 +3
    MessageBox MB_OK|MB_ICONSTOP "Stammbaum is running. Close it, and try again." /SD IDOK
    Abort
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Stammbaum.lnk" "${PROGRAM}"
  WriteRegStr HKCU "${CLASSES}\.stammbaum" "" "Stammbaum.Project"
  WriteRegStr HKCU "${CLASSES}\Stammbaum.Project" "" "Stammbaum project"
  WriteRegStr HKCU "${CLASSES}\Stammbaum.Project\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\Stammbaum.Project\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${REMOVAL}" "DisplayName" "Stammbaum"
  WriteRegStr HKCU "${REMOVAL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${REMOVAL}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${REMOVAL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
SectionEnd

; Unsaved projects and preferences are in the user's data folder, and stay there.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Stammbaum.lnk"
  DeleteRegKey HKCU "${CLASSES}\.stammbaum"
  DeleteRegKey HKCU "${CLASSES}\Stammbaum.Project"
  DeleteRegKey HKCU "${REMOVAL}"
SectionEnd
