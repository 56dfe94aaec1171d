// Moves arguments between the registers of the System V ABI and a plan::Registers.

        .text

// Every stub jumps here, with its number in r11d.
        .globl unwindleStub
        .hidden unwindleStub
        .type unwindleStub, @function
unwindleStub:
        .cfi_startproc
        subq $120, %rsp
        .cfi_adjust_cfa_offset 120
        movq %rdi, 0(%rsp)
        movq %rsi, 8(%rsp)
        movq %rdx, 16(%rsp)
        movq %rcx, 24(%rsp)
        movq %r8, 32(%rsp)
        movq %r9, 40(%rsp)
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq %xmm\n, 48+8*\n(%rsp)
        .endr
        leaq 128(%rsp), %rax
        movq %rax, 112(%rsp)
        movl %r11d, %edi
        movq %rsp, %rsi
        call unwindleCallStub@PLT
        movq 0(%rsp), %rax
        movq 8(%rsp), %rdx
        movq 48(%rsp), %xmm0
        movq 56(%rsp), %xmm1
        // A value that the caller wrongly keeps in one of these must not survive by luck.
        .irp name, rcx, rsi, rdi, r8, r9, r10, r11
        movq $-1, %\name
        .endr
        .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        pcmpeqd %xmm\n, %xmm\n
        .endr
        addq $120, %rsp
        .cfi_adjust_cfa_offset -120
        ret
        .cfi_endproc
        .size unwindleStub, . - unwindleStub

// uint64_t unwindleEnter(void* function, Registers* registers, size_t stackSize, int litter)
        .set argumentRoom, 1024 // plan::stackArgumentLimit
        .set litterSize, 4096
        .set canary, 0x5a5a5a5a
        .globl unwindleEnter
        .hidden unwindleEnter
        .type unwindleEnter, @function
unwindleEnter:
        .cfi_startproc
        .irp name, rbp, rbx, r12, r13, r14, r15
        pushq %\name
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %\name, 0
        .endr
        pushq %rsi
        subq $argumentRoom + litterSize, %rsp
        .cfi_adjust_cfa_offset 8 + argumentRoom + litterSize
        movq %rdi, %r11
        movq %rsi, %r10
        // Fill the stack that the entry will use, and copy the arguments above it.
        movl %ecx, %eax
        movq %rsp, %rdi
        movl $litterSize, %ecx
        rep stosb
        movq 112(%r10), %rsi
        movq %rdx, %rcx
        rep movsb
        addq $litterSize, %rsp
        .cfi_adjust_cfa_offset -litterSize
        movq 0(%r10), %rdi
        movq 8(%r10), %rsi
        movq 16(%r10), %rdx
        movq 24(%r10), %rcx
        movq 32(%r10), %r8
        movq 40(%r10), %r9
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq 48+8*\n(%r10), %xmm\n
        .endr
        .irp name, rbp, rbx, r12, r13, r14, r15
        movq $canary, %\name
        .endr
        call *%r11
        movq argumentRoom(%rsp), %r10
        movq %rax, 0(%r10)
        movq %rdx, 8(%r10)
        movq %xmm0, 48(%r10)
        movq %xmm1, 56(%r10)
        xorl %eax, %eax
        .irp name, rbp, rbx, r12, r13, r14, r15
        xorq $canary, %\name
        orq %\name, %rax
        .endr
        addq $argumentRoom + 8, %rsp
        .cfi_adjust_cfa_offset -(argumentRoom + 8)
        .irp name, r15, r14, r13, r12, rbx, rbp
        popq %\name
        .cfi_adjust_cfa_offset -8
        .endr
        ret
        .cfi_endproc
        .size unwindleEnter, . - unwindleEnter

        .section .note.GNU-stack, "", @progbits
