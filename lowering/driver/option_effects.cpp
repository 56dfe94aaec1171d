// The tables are globs with spaces between, in which `_` stands for the space before a value. The
// first table that matches decides. GCC's optimisations and instruction sets are not here, since
// GCC is asked for them.

#include "lowering/driver/option_effects.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

/// Each target has some of those that are refused elsewhere.
constexpr llvm::StringLiteral usualOnWindows = "-fno-use-cxa-atexit -exception-model{=,_}seh "
                                               "-mms-bitfields -fms-layout-compatibility=microsoft "
                                               "-mabi=ms -fms-volatile -m{console,threads,win32}";
constexpr llvm::StringLiteral usualOnWasm = "-exception-model{=,_}wasm";
constexpr llvm::StringLiteral usualElsewhere =
    "-exception-model{=,_}dwarf -mabi=sysv -mno-ms-bitfields";

/// Defaults that are spelt out, and that the next tables would match.
constexpr llvm::StringLiteral usualEverywhere =
    "-fabi-version=0 -fclang-abi-compat=latest -fdefault-calling-conv=cdecl "
    "-fstrong-eval-order=all "
    "-fexec-charset{=,_}{UTF,utf}-8 -fc++-static-destructors=all -ffp-eval-method=source "
    "-fdenormal-fp-math{,-f32}=ieee{,?ieee} -mfpmath{=,_}sse -mlong-double-80 "
    "-f{enforce-eh-specs,use-cxa-atexit,weak,strong-eval-order,implicit-templates,signed-bitfields}"
    " "
    "-m{hard-float,80387,128bit-long-double} "
    // The drivers define these by themselves.
    "-D_GNU_SOURCE -U_REENTRANT -D__GCC_HAVE_DWARF2_CFI_ASM=1";

constexpr llvm::StringLiteral refused =
    // Exceptions.
    "-fignore-exceptions -fno-enforce-eh-specs -exception-model* "
    "-f{sjlj,seh,dwarf,wasm}-exceptions "
    "-fassume-nothrow-exception-dtor -fdelete-dead-exceptions -fnew-infallible "
    "-fno-use-cxa-get-exception-ptr -mllvm_-{,-}{exception-model,enable-emscripten}* "
    "-mllvm_-{,-}disable-{cleanups,demotion}{,=1,=true} "
    // The start and end of objects, and the order of evaluation.
    "-fno-use-cxa-atexit -f{no-,}c++-static-destructors* -fregister-global-dtors-with-atexit "
    "-fno-extern-tls-init -fno-ms-tls-guards -fstrong-eval-order=* -fno-strong-eval-order "
    "-fimplicit-constexpr -fmerge-all-constants -fpass-by-value-is-noalias -fapple-kext "
    // What is emitted, and what is assumed of the rest of the program.
    "-fwhole-program{,-vtables} -fvirtual-function-elimination -fno-weak -fleading-underscore "
    "-fno-impl{icit-templates,icit-inline-templates,ement-inlines} -fvtable-verify={std,preinit} "
    "-mllvm_-{,-}{force-attribute,force-remove-attribute,forceattrs}* -default-function-attr* "
    // Calls.
    "-fpcc-struct-return -fno-reg-struct-return -fcall-{used,saved}-* -mabi=* "
    "-fdefault-calling-conv=* -regcall4 -mrtd "
    "-fctor-dtor-return-this -m{incoming,preferred}-stack-boundary=[0-3] -mstack-alignment=* "
    "-m{no-sse,no-sse2,no-80387,soft-float,general-regs-only,no-fp-ret-in-387} -mfpmath* "
    "-target-feature_{-sse,-sse2,-x87,+soft-float} -target-abi* -fcoro-aligned-allocation "
    // Layout and mangling.
    "-f{abi-version,clang-abi-compat,c++-abi}=* -fexperimental-{relative-c++-abi-vtables,"
    "omit-vtable-rtti,pointer-field-protection*} -fms-{memptr-rep,layout-compatibility}=* "
    "-vtordisp-mode=[02] -m{,no-}ms-bitfields -funsigned-bitfields -fno-signed-bitfields "
    "-fno-bitfield-type-align -fsso-struct=* -m{,96bit-}long-double* -mdouble=* -faligned-new=* "
    "-frandomize-layout-seed* -foverride-record-layout=* -f{apple,xl}-pragma-pack "
    // Types and values.
    "-fsingle-precision-constant -f{,wide-}exec-charset* -fwritable-strings -fno-wchar "
    "-fno-const-strings -fwchar-type=char -fpascal-strings "
    "-fno-new-{inheriting-ctors,ttp-matching} "
    // Other languages, and text that the oracle cannot read.
    "-fopen{mp,acc} -fgnu-tm -fcontracts -freflection -fgimple -fpreprocessed -traditional-cpp "
    "-include-pch* "
    // Sanitizers that take over memory, or stop a program that is defined.
    "-fsanitize=*{address,thread,memory,leak,unsigned-,implicit-}*";

constexpr llvm::StringLiteral language =
    "-std=* -ansi -[DUI]* -{include,imacros,isystem,iquote,idirafter}_* -undef -{,f,fno-}trigraphs "
    "-f{,no-}{rtti,wrapv,strict-overflow,signed-char,unsigned-char,short-enums,short-wchar,char8_t}"
    " "
    "-f{,no-}{check-new,access-control,operator-names,coroutines,gnu89-inline,pack-struct,gnu-"
    "keywords} "
    "-f{,no-}{ms-extensions,ms-compatibility,delayed-template-parsing,declspec,async-exceptions} "
    "-f{pack-struct,new-alignment,macro-prefix-map,file-prefix-map}=* -fno-rtti-data "
    "-fwchar-type=short -fexternc-nounwind";

constexpr llvm::StringLiteral inexactMath =
    "-Ofast -f{fast-math,finite-math-only,unsafe-math-optimizations,associative-math} "
    "-f{reciprocal-math,approx-func,no-signed-zeros} -ffp-eval-method=* -fdenormal-fp-math* "
    "-menable-{no-infs,no-nans,unsafe-fp-math} -m{reassociate,recip*,daz-ftz,pc32,pc64} "
    "-mlimit-float-precision* -mllvm_-{,-}enable-*-fp-math*";

constexpr llvm::StringLiteral harmless =
    // What we add, and where things are.
    "-{cc1,E,v,quiet,d[MD],H,w,pedantic*,pthread,nostd*inc*,nobuiltininc,stdlib=*} -{o,x,triple}_* "
    "-dump{base,base-ext,dir}_* -{main-file-name,resource-dir}_* -internal-*system_* "
    "-i{multiarch,multilib,prefix,sysroot}_* -iplugindir=* -{,c-,cxx-}isystem* -{M,dependency-}* "
    "-{sys-header-deps,-show-includes,header-include-*} "
    "-{,no-}{disable-free,clear-ast-before-backend} "
    // The profile follows the macros that these set.
    "-f{,no-}{exceptions,cxx-exceptions,sized-deallocation,aligned-new,aligned-allocation} "
    "-f{,no-}{range-for-ext-temps,freestanding,hosted,signed-wchar} -fwchar-type=int -m{32,64,x32} "
    // Messages, dumps, debugging information and self-checks.
    "-[WRg]* -f{,no-}{diagnostics,color-diagnostics,caret,message-length,error-limit,max-errors}* "
    "-f{,no-}{debug,dwarf2,dump,opt-info,time,ansi-escape,show,spell,eliminate-unused}* "
    "-f{,no-}{checking,compare-debug,verbose-asm,ident,record-gcc,report-bug,stack-usage}* "
    "-{,-}compress-debug-sections* -save-temps* "
    "-f{coverage-{compilation-dir,prefix-map},file-reproducible,random-seed}* "
    "-{debug,dwarf,opt-record,record-command,split-dwarf,object-file-name,stats,print-stats}* "
    "-Q[ny] "
    "-{disable-llvm-verifier,llvm-verify-each,discard-value-names} -f{,no-}working-directory "
    // Passes, and plugins that add them. These are what is under test.
    "-O* -{mllvm,mmlir}_* -{,-}param* -f{enable,disable}-{tree,rtl,ipa}-* -fdbg-cnt=* "
    "-f{,pass-}plugin* -{load,add-plugin,plugin-arg-}* -f{,no-}clangir -clangir-* -vectorize-* "
    "-disable-{llvm-passes,O0-optnone,lifetime-markers,red-zone} -f{,no-}{lto,thinlto,fat-lto}* "
    "-f{,no-}{split-lto-unit,unified-lto,inline*,unroll-loops,loop-interchange,jump-tables} "
    "-f{,no-}{optimize-sibling-calls,merge-functions,merge-constants,keep-*,emit-all-decls} "
    "-f{,no-}{force-emit-vtables,devirtualize*,split-machine-functions,extend-variable-liveness*} "
    "-f{,no-}{declone-ctor-dtor,builtin*,math-builtin,experimental-loop-fusion} -no-implicit-float "
    "-m{,no-}{constructor-aliases,outline,global-merge} -fveclib=* -f{align,basic-block}-* "
    // They define what was undefined, or assume no more than the standard allows.
    "-f{,no-}{strict-{aliasing,enums,vtable-pointers,return,flex-arrays*,float-cast-overflow}} "
    "-f{,no-}{wrapv-pointer,trapv,delete-null-pointer-checks,lifetime-dse*,finite-loops} "
    "-f{,no-}{elide-constructors,threadsafe-statics,non-call-exceptions,permissive,assume-*} "
    "-f{trivial-auto-var-init,zero-init-padding-bits,zero-call-used-regs}* -{,no-}*-tbaa "
    "-relaxed-aliasing -f{,no-}{math-errno,rounding-math,trapping-math} -ffp-{contract,exception}* "
    "-f{,no-}{cx-*,complex-arithmetic=*,*excess-precision=*} -complex-range=* "
    // They only accept more, or less, of what is not standard.
    "-f{,no-}{deprecated-macro,skip-odr-check-in-gmf,concepts,define-target-os-macros}"
    " "
    "-f{gnuc-version,ms-compatibility-version}=* -fms-{volatile,define-stdc} -fconst-strings "
    "-f{blocks,experimental-library,experimental-new-constant-interpreter} "
    // The processor, the object file, and hardening.
    "-{target-cpu,tune-cpu,target-feature,target-linker-version}_* "
    "-m{arch,tune,cmodel,code-model}* "
    "-f{,no-}{pic,PIC,pie,PIE,plt,common,addrsig,integrated-as,use-init-array,emulated-tls} "
    "-{pic-level_*,pic-is-pie,mrelocation-model_*,static-define,-dependent-lib=*,function-"
    "alignment*} "
    "-f{,no-}{function-sections,data-sections,unique-*,visibility*,tls-model=*,gnu-unique,autolink}"
    " "
    "-f{,no-,half-no-}semantic-interposition -f{,no-}{,asynchronous-}unwind-tables* -fwinx64-eh-* "
    "-f{,no-}{omit-frame-pointer,force-dwarf-frame,zero-initialized-in-bss,use-ld=*,use-linker-"
    "plugin} "
    "-m{frame-pointer=*,stackrealign,relax-*,incremental-linker-compatible,prefer-vector-width=*} "
    "-m{,no-}{red-zone,omit-leaf-frame-pointer,vzeroupper,accumulate-outgoing-args,push-args,stv} "
    "-m{,no-}{shstk,gather,scatter,stack-arg-probe,tls-*,asm=*,indirect-branch*,function-return=*} "
    "-m{,no-}{align-stringops,inline-*stringops*,stringop-strategy=*,harden-sls=*,force-drap} "
    "-{,f,fno-}stack-protector* -f{,no-}{stack-clash-protection,cf-protection*,hardened} -ffixed-* "
    "-no-integrated-as -f{,no-}{direct-access-external-data,stack-size-section,pseudo-probe*} "
    "-fpatchable-function-entry* -f{,no-}instrument-functions* -{cfguard*,ehcontguard} "
    "-fms-hotpatch";

/// These make a right object go wrong, so they count even where a wrapper adds them unasked.
constexpr llvm::StringLiteral harmfulToLinker =
    "--{no-eh-frame-hdr,icf=all,wrap*,defsym*,entry*,script*,allow-multiple-definition} -[Te]{,_*} "
    "-z{,_}{stack-size=*,muldefs} "
    "--{unresolved-symbols*,noinhibit-exec,no-ld-generated-unwind-info}";
constexpr llvm::StringLiteral harmlessToLinker =
    "-[Lls]* -[zmo]{,_}* -O? "
    "-{,-}{B*,mllvm*,plugin*,lto-*,thinlto-*,threads=*,{,no-}pie,rpath*,flto*} "
    "--{,no-}{as-needed,gc-sections,relax,undefined,fatal-warnings,export-dynamic,demangle} "
    "--{build-id*,hash-style=*,icf={safe,none},sort-common,eh-frame-hdr,strip-*,*able-new-dtags} "
    "-{,-}{dynamic-linker*,sysroot=*,{start,end}-group,{push,pop}-state,compress-debug-sections=*} "
    "-{,-}{export-dynamic,Map*,fuse-ld=*,fno-lto}";

class Table {
public:
  explicit Table(StringRef globs) {
    for (StringRef glob : llvm::split(globs, ' '))
      for (const std::string& text : expand(glob))
        patterns.push_back(llvm::cantFail(llvm::GlobPattern::create(texts.emplace_back(text))));
  }

  bool has(std::string text) const {
    std::ranges::replace(text, ' ', '_');
    return llvm::any_of(patterns, [&](const llvm::GlobPattern& each) { return each.match(text); });
  }

private:
  /// LLVM's braces do not nest.
  static std::vector<std::string> expand(StringRef glob) {
    size_t close = glob.find('}');
    if (close == StringRef::npos)
      return {glob.str()};
    size_t open = glob.rfind('{', close);
    std::vector<std::string> all;
    for (StringRef part : llvm::split(glob.slice(open + 1, close), ','))
      llvm::append_range(all,
                         expand((glob.take_front(open) + part + glob.substr(close + 1)).str()));
    return all;
  }

  std::deque<std::string> texts; ///< The patterns refer to them.
  std::vector<llvm::GlobPattern> patterns;
};

bool isLanguageOption(const Option& option) {
  static const Table table(language);
  return table.has(option.text());
}

bool isUsual(const Option& option, core::Platform platform) {
  static const Table windows(usualOnWindows);
  static const Table wasm(usualOnWasm);
  static const Table elsewhere(usualElsewhere);
  static const Table everywhere(usualEverywhere);
  const Table& own = core::isWindows(platform) ? windows
                     : isWebAssembly(platform) ? wasm
                                               : elsewhere;
  return own.has(option.text()) || everywhere.has(option.text());
}

} // namespace

Effect effectOf(const Option& option, core::Platform platform) {
  static const Table refusedOptions(refused);
  static const Table inexactOptions(inexactMath);
  std::string text = option.text();
  if (isUsual(option, platform))
    return Effect::Harmless;
  if (refusedOptions.has(text))
    return Effect::Refused;
  if (isLanguageOption(option))
    return Effect::Language;
  if (inexactOptions.has(text))
    return Effect::InexactMath;
  static const Table harmlessOptions(harmless);
  return harmlessOptions.has(text) ? Effect::Harmless : Effect::Unknown;
}

Flags languageFlagsOf(const Options& options, bool isC) {
  static const std::map<StringRef, Flags> driverSpellings{
      {"-fwchar-type=short", {"-fshort-wchar"}},
      {"-fno-rtti-data", {"-fno-rtti"}},
      {"-fexternc-nounwind", {"-Xclang", "-fexternc-nounwind"}}};
  std::string standard;
  Flags flags;
  for (const Option& option : options) {
    if (!isLanguageOption(option) || isUsual(option, core::Platform::Linux))
      continue;
    // GCC passes each standard on, and obeys the last that is of the language. It undoes this flag.
    if (option.name == "-ansi" || option.name.starts_with("-std="))
      std::erase(flags, "-trigraphs");
    if (option.name == "-ansi")
      standard = isC ? "-std=c89" : "-std=c++98";
    else if (option.name.starts_with("-std="))
      standard = StringRef(option.name).contains("++") == isC ? standard : option.name;
    else if (driverSpellings.contains(option.name))
      llvm::append_range(flags, driverSpellings.at(option.name));
    else if (option.name.size() == 2 || option.value.empty())
      flags.push_back(option.name + option.value);
    else
      llvm::append_values(flags, option.name, option.value);
  }
  // Where both are given, the first of these wins, or may.
  for (auto [winner, loser] : {std::pair("-ftrapv", "-fwrapv"),
                               {"-ftrapv", "-fno-strict-overflow"},
                               {"-fpack-struct", "-fpack-struct="}})
    if (std::ranges::count(options, winner, &Option::name) != 0)
      std::erase_if(flags, [&](StringRef flag) { return flag.starts_with(loser); });
  if (!standard.empty())
    flags.insert(flags.begin(), standard);
  return flags;
}

Effect effectOnLinkOf(const Option& option) {
  static const Table harmful(harmfulToLinker);
  static const Table harmlessOptions(harmlessToLinker);
  return harmful.has(option.text())           ? Effect::Refused
         : harmlessOptions.has(option.text()) ? Effect::Harmless
                                              : Effect::Unknown;
}

} // namespace unwindle::driver
