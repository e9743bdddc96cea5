// The SME support routines of the AAPCS64, which Debian 12's libgcc lacks.
// Callers count on them to leave vectors and nearly all other registers alone,
// so they use only x14 to x17 besides their results.

        .arch armv9-a+sme2

        .macro routine name
        .weak \name
        .hidden \name
        .variant_pcs \name
        .type \name, %function
        .p2align 2
\name:
        .endm

// Gives 0, 1 or 2. Linux lets programs read the ID registers.
        .macro sme_version to
        mrs \to, ID_AA64PFR1_EL1
        ubfx \to, \to, #24, #4
        .endm

// Loads or stores the rows of ZA that the TPIDR2 block describes.
        .macro each_row access, block
        ldrh w14, [\block, #8]
        ldr x16, [\block]
        cbz x16, 9f
        mov w15, #0
8:      cmp w15, w14
        b.hs 9f
        \access za[w15, 0], [x16]
        addsvl x16, x16, #1
        add w15, w15, #1
        b 8b
9:
        .endm

        .macro commit_lazy_save
        mrs x17, TPIDR2_EL0
        cbz x17, 7f
        each_row str, x17
7:
        .endm

// x0 gets SVCR, and its top two bits if there is SME; x1 gets TPIDR2_EL0.
routine __arm_sme_state
        mov x1, #0
        sme_version x0
        cbz x0, 1f
        mrs x0, SVCR
        orr x0, x0, #0xc000000000000000
        mrs x1, TPIDR2_EL0
1:      ret

routine __arm_tpidr2_save
        sme_version x16
        cbz x16, 1f
        commit_lazy_save
1:      ret

routine __arm_tpidr2_restore
        each_row ldr, x0
        ret

routine __arm_za_disable
        sme_version x16
        cbz x16, 1f
        commit_lazy_save
        msr TPIDR2_EL0, xzr
        smstop za
1:      ret

// The vector length in doublewords, or 0 if there are no vectors in this mode.
routine __arm_get_current_vg
        mrs x0, ID_AA64PFR0_EL1
        ubfx x0, x0, #32, #4
        cbnz x0, 1f
        sme_version x0
        cbz x0, 2f
        mrs x0, SVCR
        and x0, x0, #1
        cbz x0, 2f
1:      cntd x0
2:      ret

// The next three serve __arm_agnostic functions. Their buffer holds a TPIDR2
// block in bytes 0 to 15, whose pointer is null if nothing was saved; ZT0 in
// bytes 16 to 79; and then ZA.

// Goes to `otherwise` unless ZA is on, and no lazy save is pending.
        .macro if_za_is_active otherwise
        sme_version x16
        cbz x16, \otherwise
        mrs x16, SVCR
        tbz x16, #1, \otherwise
        mrs x16, TPIDR2_EL0
        cbnz x16, \otherwise
        .endm

        .macro zt0 access
        sme_version x16
        cmp x16, #2
        b.lo 6f
        add x16, x0, #16
        \access zt0, [x16]
6:
        .endm

routine __arm_sme_state_size
        mov x0, #16
        if_za_is_active 1f
        rdsvl x16, #1
        mul x16, x16, x16
        add x0, x16, #80
1:      ret

routine __arm_sme_save
        stp xzr, xzr, [x0]
        if_za_is_active 1f
        zt0 str
        add x16, x0, #80
        rdsvl x17, #1
        stp x16, x17, [x0]
        msr TPIDR2_EL0, x0
1:      ret

routine __arm_sme_restore
        ldr x16, [x0]
        cbz x16, 2f
        smstart za
        mrs x16, TPIDR2_EL0
        cbnz x16, 1f
        // Unlike the routines above, this one must preserve x14 and x15.
        stp x14, x15, [sp, #-16]!
        each_row ldr, x0
        ldp x14, x15, [sp], #16
1:      msr TPIDR2_EL0, xzr
        zt0 ldr
2:      ret

// The streaming-compatible string functions, a byte at a time.

routine __arm_sc_memcpy
routine __arm_sc_memmove
        cbz x2, 3f
        cmp x0, x1
        b.hi 2f
        mov x16, #0
1:      ldrb w17, [x1, x16]
        strb w17, [x0, x16]
        add x16, x16, #1
        cmp x16, x2
        b.lo 1b
        ret
2:      sub x2, x2, #1
        ldrb w17, [x1, x2]
        strb w17, [x0, x2]
        cbnz x2, 2b
3:      ret

routine __arm_sc_memset
        cbz x2, 2f
1:      sub x2, x2, #1
        strb w1, [x0, x2]
        cbnz x2, 1b
2:      ret

routine __arm_sc_memchr
1:      cbz x2, 2f
        ldrb w16, [x0]
        cmp w16, w1, uxtb
        b.eq 3f
        add x0, x0, #1
        sub x2, x2, #1
        b 1b
2:      mov x0, #0
3:      ret

        .section .note.GNU-stack, "", %progbits
