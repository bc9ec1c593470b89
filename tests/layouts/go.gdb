# Prints a struct go_layout from a program's debug information. $minor is its version, and $has_link says
# whether its processor has a link register.
set language c
printf "major 1\nminor %d\n", $minor
printf "g_m %d\n", &(('runtime.g' *)0)->m
printf "g_sched %d\n", &(('runtime.g' *)0)->sched
if $has_link
printf "g_link %d\n", &(('runtime.g' *)0)->sched.lr
end
printf "g_labels %d\n", &(('runtime.g' *)0)->labels
printf "m_g0 %d\n", &(('runtime.m' *)0)->g0
printf "m_curg %d\n", &(('runtime.m' *)0)->curg
printf "m_locked %d\n", &(('runtime.m' *)0)->lockedInt
printf "m_vdso_sp %d\n", &(('runtime.m' *)0)->vdsoSP
printf "m_vdso_pc %d\n", &(('runtime.m' *)0)->vdsoPC
printf "labels_are_map %d\n", $minor < 24
