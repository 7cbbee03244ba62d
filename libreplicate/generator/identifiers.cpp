#include "identifiers.h"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <vector>

#include <fmt/core.h>

namespace replicate::generator {
namespace {

// Each list is of words that a space precedes. A word that ends in `*` stands for every name that begins with it.
// One that ends in `#` does too, if a digit comes next.

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile"
    " wchar_t while xor xor_eq";

// The macros that a generated header's own includes or the compiler define everywhere, apart from the integers' limits.
// A name may be added here only if no header that has it ever compiled.
constexpr std::string_view kStandardMacros =
    " E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY ECANCELED ECHILD"
    " ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDEADLOCK EDESTADDRREQ EDOM EEXIST EFAULT EFBIG EHOSTUNREACH EIDRM"
    " EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE ENAMETOOLONG ENETDOWN ENETRESET"
    " ENETUNREACH ENFILE ENOBUFS ENODATA ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSR"
    " ENOSTR ENOSYS ENOTCONN ENOTDIR ENOTEMPTY ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENXIO EOPNOTSUPP EOVERFLOW"
    " EOWNERDEAD EPERM EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ETIME ETIMEDOUT ETXTBSY"
    " EWOULDBLOCK EXDEV BUFSIZ CHAR_BIT CLOCKS_PER_SEC EOF EXIT_FAILURE EXIT_SUCCESS FILENAME_MAX FOPEN_MAX INFINITY"
    " LC_ALL LC_COLLATE LC_CTYPE LC_MONETARY LC_NUMERIC LC_TIME L_tmpnam MB_CUR_MAX MB_LEN_MAX NAN NULL RAND_MAX"
    " SEEK_CUR SEEK_END SEEK_SET TMP_MAX WEOF errno linux stderr stdin stdout unix __COUNTER__ __DATE__ __FILE__"
    " __LINE__ __TIME__ __VA_ARGS__ __VA_OPT__ __cplusplus __func__ _Pragma";

constexpr std::string_view kSignedIntegers =
    " CHAR INTMAX INTPTR INT LLONG LONG PTRDIFF SCHAR SHRT SIG_ATOMIC WCHAR WINT";
constexpr std::string_view kUnsignedIntegers = " SIZE UCHAR UINTMAX UINTPTR UINT ULLONG ULONG USHRT";

// What a generated header declares beside the schema's types.
constexpr std::string_view kGeneratedNames = " Types dispatch name schema";

// The plain words among the functions and types that those includes declare. No namespace at the top level can share
// a name with one.
constexpr std::string_view kGlobalNames =
    " FILE abort abs access alarm calloc clock clone close crypt daemon daylight div exit fork free getenv link malloc"
    " nice pause pipe printf puts qsort rand random read realloc remove rename rewind select sleep sync system time"
    " timezone tm truncate unlink write";

// The macros of POSIX, Windows, Apple's systems and Qt that are not written in capitals.
constexpr std::string_view kSystemMacros =
    " DeviceDsm* EEInfo* ExceptionCollidedUnwind ExceptionContinue* ExceptionExecuteHandler ExceptionNestedException"
    " GetExceptionInformation I LPTx MaxNumberOfEEInfoParams Nil PRId* PRIi* PRIo* PRIu* PRIx* RpcEndExcept"
    " RpcEndFinally RpcFinally RpcTry* SCNd* SCNi* SCNo* SCNu* SCNx* UriBuilder_* Uri_* cPRIV_* cbNDRContext cdecl"
    " chx# cmb# complex ctl# ctlFirst ctlLast d_fileno dwFORCE_* edt# emit environ exception_code exception_info far"
    " forever frm# grp# h_addr h_errno hyper i386 ico# ifa_* ifc_* ifr_* interface lst# math_errhandling near nil"
    " pascal psh# pshHelp rad# rct# s6_addr* s_addr s_host s_imp s_impno s_lh s_net sa_handler sa_sigaction scr# si_*"
    " sigev_* signals slots small st_atime st_ctime st_mtime stc# szFORCE_* szKEY_* szOID* szPRIV_* sz_CERT_*"
    " tag_inner_PROPVARIANT wszURI_*";

constexpr std::string_view kX11Macros =
    " Above AllHints AllPlanes AllTemporary AllValues AllocAll AllocNone AllowExposures AlreadyGrabbed Always"
    " AnyButton AnyKey AnyModifier AnyPropertyType ArcChord ArcPieSlice AsyncBoth AsyncKeyboard AsyncPointer"
    " AutoRepeatMode* BadAccess BadAlloc BadAtom BadColor BadCursor BadDrawable BadFont BadGC BadIDChoice"
    " BadImplementation BadLength BadMatch BadName BadPixmap BadRequest BadValue BadWindow Below BitmapFileInvalid"
    " BitmapNoMemory BitmapOpenFailed BitmapSuccess Bool BottomIf Button1* Button2* Button3* Button4* Button5*"
    " ButtonMotionMask ButtonPress ButtonPressMask ButtonRelease ButtonReleaseMask CW* CapButt CapNotLast"
    " CapProjecting CapRound CenterGravity CirculateNotify CirculateRequest ClientMessage ClipByChildren"
    " ColormapChangeMask ColormapInstalled ColormapNotify ColormapUninstalled Complex ConfigureNotify ConfigureRequest"
    " ControlMapIndex ControlMask Convex CoordMode* CopyFromParent CreateNotify CurrentTime CursorShape"
    " DefaultBlanking DefaultExposures DestroyAll DestroyNotify DirectColor DisableAccess DisableScreenInterval"
    " DisableScreenSaver DoBlue DoGreen DoRed DontAllowExposures DontCareState DontPreferBlanking EastGravity"
    " EnableAccess EnterNotify EnterWindowMask EvenOddRule Expose ExposureMask False FamilyChaos FamilyDECnet"
    " FamilyInternet FamilyInternet6 FamilyServerInterpreted FillOpaqueStippled FillSolid FillStippled FillTiled"
    " FirstExtensionError FocusChangeMask FocusIn FocusOut FontChange FontLeftToRight FontRightToLeft ForgetGravity"
    " GC* GX* GenericEvent GrabFrozen GrabInvalidTime GrabMode* GrabNotViewable GrabSuccess GraphicsExpose"
    " GravityNotify GrayScale HeightValue HostDelete HostInsert IconMaskHint IconPixmapHint IconPositionHint"
    " IconWindowHint IconicState InactiveState IncludeInferiors InputFocus InputHint InputOnly InputOutput IsUnmapped"
    " IsUnviewable IsViewable JoinBevel JoinMiter JoinRound KB* KeyPress KeyPressMask KeyRelease KeyReleaseMask"
    " KeymapNotify KeymapStateMask LASTEvent LSBFirst LastExtensionError LeaveNotify LeaveWindowMask LedMode*"
    " LineDoubleDash LineOnOffDash LineSolid LockMapIndex LockMask LowerHighest MSBFirst MapNotify MapRequest"
    " MappingBusy MappingFailed MappingKeyboard MappingModifier MappingNotify MappingPointer MappingSuccess Mod1M*"
    " Mod2M* Mod3M* Mod4M* Mod5M* MotionNotify NeedFunctionPrototypes NeedNestedPrototypes NeedVarargsPrototypes"
    " NeedWidePrototypes NoEventMask NoExpose NoSymbol NoValue Nonconvex None NormalState NorthEastGravity"
    " NorthGravity NorthWestGravity NotUseful NotifyAncestor NotifyDetailNone NotifyGrab NotifyHint NotifyInferior"
    " NotifyNonlinear NotifyNonlinearVirtual NotifyNormal NotifyPointer NotifyPointerRoot NotifyUngrab NotifyVirtual"
    " NotifyWhileGrabbed Opposite OwnerGrabButtonMask PAllHints PAspect PBaseSize PMaxSize PMinSize PPosition"
    " PResizeInc PSize PWinGravity ParentRelative PlaceOnBottom PlaceOnTop PointerMotionHintMask PointerMotionMask"
    " PointerRoot PointerWindow PreferBlanking PropMode* PropertyChangeMask PropertyDelete PropertyNewValue"
    " PropertyNotify PseudoColor QueuedAfterFlush QueuedAfterReading QueuedAlready RaiseLowest RectangleIn"
    " RectangleOut RectanglePart ReleaseByFreeingColormap ReparentNotify ReplayKeyboard ReplayPointer"
    " ResizeRedirectMask ResizeRequest RetainPermanent RetainTemporary RevertTo* ScreenSaverActive ScreenSaverReset"
    " SelectionClear SelectionNotify SelectionRequest SetMode* ShiftMapIndex ShiftMask SouthEastGravity SouthGravity"
    " SouthWestGravity StateHint StaticColor StaticGravity StaticGray Status StippleShape StructureNotifyMask"
    " Substructure* Success SyncBoth SyncKeyboard SyncPointer TileShape TopIf True TrueColor USPosition USSize"
    " UnmapGravity UnmapNotify Unsorted VisibilityChangeMask VisibilityFullyObscured VisibilityNotify"
    " VisibilityPartiallyObscured VisibilityUnobscured VisualAllMask VisualBitsPerRGBMask VisualBlueMaskMask"
    " VisualClassMask VisualColormapSizeMask VisualDepthMask VisualGreenMaskMask VisualIDMask VisualNoMask"
    " VisualRedMaskMask VisualScreenMask WestGravity WhenMapped WidthValue WindingRule WindowGroupHint WithdrawnState"
    " XBufferOverflow XConverterNotFound XIM* XLocaleNotSupported XLookup* XN* XUrgencyHint XValue XYBitmap XYPixmap"
    " XlibSpecificationRelease YNegative YSorted YValue YXBanded YXSorted ZPixmap ZoomState";

// The functions of <windows.h> that a game is likely to name a message after. Each is a macro for another name.
constexpr std::string_view kRenamingMacros =
    " AddJob CopyFile CreateDirectory CreateEvent CreateFile CreateProcess CreateService DeleteFile DispatchMessage"
    " DrawState DrawText FindResource FindText FormatMessage GetJob GetMessage GetObject GetProp GetUserName LoadImage"
    " LoadMenu LoadString MessageBox MoveFile OpenEvent PeekMessage PlaySound PostMessage RemoveDirectory RemoveProp"
    " ReplaceFile ReplaceText ReportEvent SendMessage SetJob SetPort SetProp StartService UpdateResource";

class WordList {
 public:
  WordList(std::initializer_list<std::string_view> lists) {
    for (std::string_view list : lists) {
      while (!list.empty()) {
        const std::string_view word = list.substr(1, list.find(' ', 1) - 1);
        list.remove_prefix(1 + word.size());
        if (word.ends_with('*') || word.ends_with('#')) {
          families_.push_back(word);
        } else {
          words_.insert(word);
        }
      }
    }
  }

  bool has(std::string_view name) const {
    return words_.contains(name) ||
           std::ranges::any_of(families_, [&](std::string_view family) { return is_in(family, name); });
  }

 private:
  static bool is_in(std::string_view family, std::string_view name) {
    const std::size_t stem = family.size() - 1;
    if (!name.starts_with(family.substr(0, stem))) return false;
    return family[stem] == '*' || (name.size() > stem && name[stem] >= '0' && name[stem] <= '9');
  }

  std::set<std::string_view> words_;
  std::vector<std::string_view> families_;
};

// Whether the name is one of <climits> or <cstdint>, such as INT_MAX or UINT_LEAST8_MAX.
bool is_integer_limit(std::string_view name) {
  static const WordList signed_types{kSignedIntegers};
  static const WordList unsigned_types{kUnsignedIntegers};
  const bool highest = name.ends_with("_MAX");
  if (!highest && !name.ends_with("_MIN")) return false;
  const std::string_view type = name.substr(0, name.size() - 4);
  if (signed_types.has(type) || (highest && unsigned_types.has(type))) return true;
  const std::string_view sized = highest && type.starts_with('U') ? type.substr(1) : type;
  for (const char* family : {"INT", "INT_FAST", "INT_LEAST"}) {
    for (const int bits : {8, 16, 32, 64}) {
      if (sized == fmt::format("{}{}", family, bits)) return true;
    }
  }
  return false;
}

// Whether the name's first word is in capitals, as in ERROR, SIGINT or M_PIf. Systems have far too many such macros to
// list.
bool looks_like_macro(std::string_view name) {
  const std::size_t start = name.find_first_not_of('_');
  if (name.size() < 2 || start == std::string_view::npos) return false;
  const std::string_view word = name.substr(start, name.find('_', start) - start);
  return word[0] >= 'A' && std::ranges::none_of(word, [](char c) { return c >= 'a'; });
}

}  // namespace

std::string identifier(std::string_view name) {
  static const WordList taken{kKeywords, kStandardMacros};
  return std::string(name) + (taken.has(name) || is_integer_limit(name) ? "_" : "");
}

std::string type_identifier(std::string_view name) {
  static const WordList taken{kGeneratedNames};
  return taken.has(name) ? std::string(name) + "_" : identifier(name);
}

std::string top_namespace_identifier(std::string_view name) {
  static const WordList taken{kGlobalNames};
  return taken.has(name) ? std::string(name) + "_" : identifier(name);
}

bool needs_guard(std::string_view name) {
  static const WordList macros{kSystemMacros, kX11Macros};
  return identifier(name) == name && (looks_like_macro(name) || macros.has(name));
}

bool needs_alias(std::string_view name) {
  static const WordList renaming{kRenamingMacros};
  return needs_guard(name) || renaming.has(name);
}

bool is_namespace(std::string_view text) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::size_t colons = text.find("::");
  const std::string_view part = text.substr(0, colons);
  if (part.empty() || (part[0] >= '0' && part[0] <= '9') || identifier(part) != part) return false;
  if (part.find_first_not_of(kLetters) != std::string_view::npos) return false;
  return colons == std::string_view::npos || is_namespace(text.substr(colons + 2));
}

}  // namespace replicate::generator
