// What C++ cannot say: the tag of exceptions, and the stack pointer.

        .globaltype __stack_pointer, i32
        .functype unwindleRunPath (i32) -> ()
        .functype unwindleFinishPath (i32, i32) -> (i32)
        .functype unwindleDispatch (i32, i32) -> ()

        .tagtype __cpp_exception i32
        .globl __cpp_exception
__cpp_exception:

// A trap leaves the stack pointer anywhere.
        .macro resetStack
        i32.const __stack_high
        global.set __stack_pointer
        .endm

        .section .text.unwindleRun, "", @
        .globl unwindleRun
unwindleRun:
        .functype unwindleRun (i32) -> ()
        resetStack
        local.get 0
        call unwindleRunPath
        end_function

        .section .text.unwindleFinish, "", @
        .globl unwindleFinish
unwindleFinish:
        .functype unwindleFinish (i32, i32) -> (i32)
        resetStack
        local.get 0
        local.get 1
        call unwindleFinishPath
        end_function

// uint64_t unwindleEnter(void* function, Registers* registers, size_t stackSize, int litter)
#define litterSize 4096
        .section .text.unwindleEnter, "", @
        .globl unwindleEnter
unwindleEnter:
        .functype unwindleEnter (i32, i32, i32, i32) -> (i64)
        // Fill the stack that the entry will use.
        global.get __stack_pointer
        i32.const litterSize
        i32.sub
        local.get 3
        i32.const litterSize
        memory.fill 0
        global.get __stack_pointer
        local.get 0
        local.get 1
        call unwindleDispatch
        global.get __stack_pointer
        i32.ne
        i64.extend_i32_u
        end_function
