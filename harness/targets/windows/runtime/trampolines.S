// Moves arguments between the registers of the Windows x64 ABI and a plan::Registers.

        .text
        .set vectorsAt, 48
        .set stackAt, 112
        .set homeSize, 32

// Saves what a callee must, and makes `size` bytes of room below that.
        .macro begin_frame size
        .irp name, rbp, rbx, rsi, rdi, r12, r13, r14, r15
        pushq %\name
        .seh_pushreg %\name
        .endr
        subq $\size + 168, %rsp
        .seh_stackalloc \size + 168
        .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movaps %xmm\n, \size+16*(\n-6)(%rsp)
        .seh_savexmm %xmm\n, \size+16*(\n-6)
        .endr
        .seh_endprologue
        .endm

        .macro end_frame size
        .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movaps \size+16*(\n-6)(%rsp), %xmm\n
        .endr
        addq $\size + 168, %rsp
        .irp name, r15, r14, r13, r12, rdi, rsi, rbx, rbp
        popq %\name
        .endr
        ret
        .endm

// Every stub jumps here, with its number in r11d.
        .globl unwindleStub
        .seh_proc unwindleStub
unwindleStub:
        subq $homeSize + 120, %rsp
        .seh_stackalloc homeSize + 120
        .seh_endprologue
        movq %rcx, homeSize(%rsp)
        movq %rdx, homeSize+8(%rsp)
        movq %r8, homeSize+16(%rsp)
        movq %r9, homeSize+24(%rsp)
        .irp n, 0, 1, 2, 3
        movq %xmm\n, homeSize+vectorsAt+8*\n(%rsp)
        .endr
        leaq homeSize+128+homeSize(%rsp), %rax
        movq %rax, homeSize+stackAt(%rsp)
        movl %r11d, %ecx
        leaq homeSize(%rsp), %rdx
        call unwindleCallStub
        movq homeSize(%rsp), %rax
        movq homeSize+vectorsAt(%rsp), %xmm0
        // A value that the caller wrongly keeps in one of these, or in the callee's home area, must
        // not survive by luck.
        .irp name, rcx, rdx, r8, r9, r10, r11
        movq $-1, %\name
        .endr
        .irp n, 1, 2, 3, 4, 5
        pcmpeqd %xmm\n, %xmm\n
        .endr
        movups %xmm1, homeSize+128(%rsp)
        movups %xmm1, homeSize+144(%rsp)
        addq $homeSize + 120, %rsp
        ret
        .seh_endproc

// uint64_t unwindleEnter(void* function, Registers* registers, size_t stackSize, int litter)
        .set argumentRoom, homeSize + 1024 // plan::stackArgumentLimit
        .set litterSize, 4096
        .set canary, 0x5a5a5a5a
        .globl unwindleEnter
        .seh_proc unwindleEnter
unwindleEnter:
        begin_frame (argumentRoom+16)
        movq %rcx, %r11
        movq %rdx, %r10
        movq %rdx, argumentRoom(%rsp)
        // Fill the stack that the entry will use, and copy the arguments above it.
        movl %r9d, %eax
        leaq -litterSize(%rsp), %rdi
        movl $litterSize + homeSize, %ecx
        rep stosb
        movq stackAt(%r10), %rsi
        movq %r8, %rcx
        rep movsb
        movq 0(%r10), %rcx
        movq 8(%r10), %rdx
        movq 16(%r10), %r8
        movq 24(%r10), %r9
        .irp n, 0, 1, 2, 3
        movq vectorsAt+8*\n(%r10), %xmm\n
        .endr
        .irp name, rbp, rbx, rsi, rdi, r12, r13, r14, r15
        movq $canary, %\name
        .endr
        .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movq %rbx, %xmm\n
        .endr
        call *%r11
        movq argumentRoom(%rsp), %r10
        movq %rax, 0(%r10)
        movq %xmm0, vectorsAt(%r10)
        xorl %eax, %eax
        .irp name, rbp, rbx, rsi, rdi, r12, r13, r14, r15
        xorq $canary, %\name
        orq %\name, %rax
        .endr
        .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movq %xmm\n, %rcx
        xorq $canary, %rcx
        orq %rcx, %rax
        .endr
        end_frame (argumentRoom+16)
        .seh_endproc

// void unwindleCallAbandonable(void (*function)(), void** context)
// Wine's own libraries keep a chain of handlers at %gs:0, which must not outlive its frames.
        .globl unwindleCallAbandonable
        .seh_proc unwindleCallAbandonable
unwindleCallAbandonable:
        begin_frame (homeSize+16)
        movq %gs:0, %rax
        movq %rax, homeSize(%rsp)
        movq %rsp, (%rdx)
        call *%rcx
.Lreturned:
        movq homeSize(%rsp), %rax
        movq %rax, %gs:0
        end_frame (homeSize+16)
        .seh_endproc

// void unwindleAbandon(void* context)
        .globl unwindleAbandon
unwindleAbandon:
        movq %rcx, %rsp
        jmp .Lreturned
