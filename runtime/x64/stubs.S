// Entering and leaving traces. See registers.h for the conventions, and unwind.cpp for this frame:
//
//   rbp + 8   return address          rbp - 16 .. 40   r12 .. r15
//   rbp       the caller's rbp        rbp - 48         the `values` passed to enter()
//   rbp - 8   rbx                     below            the traces' locals and slots
        .intel_syntax noprefix

        .set RESERVED_FRAME, 256
        .set STATE_SIZE, 256

.macro  FUNCTION name
        .p2align 4
        .globl \name
        .hidden \name
        .type \name, @function
\name:  .cfi_startproc
.endm

.macro  END name
        .cfi_endproc
        .size \name, . - \name
.endm

.macro  DESCRIBE_FRAME
        .cfi_def_cfa rbp, 16
        .cfi_offset rbp, -16
        .cfi_offset rbx, -24
        .cfi_offset r12, -32
        .cfi_offset r13, -40
        .cfi_offset r14, -48
        .cfi_offset r15, -56
.endm

.macro  RETURN_FROM_ENTER
        mov rbx, [rbp - 8]
        mov r12, [rbp - 16]
        mov r13, [rbp - 24]
        mov r14, [rbp - 32]
        mov r15, [rbp - 40]
        leave
        .cfi_def_cfa rsp, 8
        ret
.endm

        .text

FUNCTION yk_x64_enter
        push rbp
        .cfi_def_cfa_offset 16
        .cfi_offset rbp, -16
        mov rbp, rsp
        .cfi_def_cfa_register rbp
        sub rsp, RESERVED_FRAME
        mov [rbp - 8], rbx
        mov [rbp - 16], r12
        mov [rbp - 24], r13
        mov [rbp - 32], r14
        mov [rbp - 40], r15
        mov [rbp - 48], rdi
        DESCRIBE_FRAME
        .set offset_, 0
.irp    reg, rbx, r12, r13, r14, r15, r8, r9, r10
        mov \reg, [rdi + offset_]
        .set offset_, offset_ + 8
.endr
        mov rax, rsi
        jmp [rax]
END yk_x64_enter

// rax is the cell that led here.
FUNCTION yk_x64_leave
        DESCRIBE_FRAME
        mov rdi, [rbp - 48]
        .set offset_, 0
.irp    reg, rbx, r12, r13, r14, r15, r8, r9, r10
        mov [rdi + offset_], \reg
        .set offset_, offset_ + 8
.endr
        RETURN_FROM_ENTER
END yk_x64_leave

// The exit's number and then the trace's owner have been pushed. The number has its top bit set if
// rax holds an exception.
FUNCTION yk_x64_exit
        DESCRIBE_FRAME
        sub rsp, STATE_SIZE
        .set offset_, 0
.irp    reg, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        mov [rsp + offset_], \reg
        .set offset_, offset_ + 8
.endr
.irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovsd qword ptr [rsp + offset_], xmm\n
        .set offset_, offset_ + 8
.endr
        mov rdi, [rsp + STATE_SIZE]
        mov esi, [rsp + STATE_SIZE + 8]
        mov rdx, rsp
        xor ecx, ecx
        btr esi, 31
        cmovc rcx, rax
        call [rip + yk_x64_exit_handler]
        RETURN_FROM_ENTER
END yk_x64_exit

        .section .note.GNU-stack, "", @progbits
