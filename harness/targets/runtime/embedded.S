// The built runtimes, as harness/targets/runtime/embedded.h declares them.

        .macro embed name, file
        .section .rodata
.Lbegin\@:
        .incbin "\file"
.Lend\@:
        .section .data.rel.ro, "aw"
        .balign 8
        .globl \name
        .hidden \name
\name:
        .quad .Lbegin\@, .Lend\@ - .Lbegin\@
        .endm

        embed unwindleLinuxRuntime, elf.bin
        embed unwindleMingwRuntime, mingw.bin
        embed unwindleMsvcRuntime, msvc.bin
        embed unwindleMsvcImports, imports.bin
        embed unwindleWasmRuntime, wasm.bin
        embed unwindleWasmtimeHost, host.bin

        .section .note.GNU-stack, "", @progbits
