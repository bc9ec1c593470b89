#include <EXTERN.h>
#include <perl.h>

#include "report.h"

_Static_assert(CXTYPEMASK == 0xf && CXt_NULL == 0 && CXt_SUB == 9 && CXt_FORMAT == 10 && CXt_EVAL == 11 &&
		       (CXp_TRYBLOCK & 0xc0) == CXp_TRYBLOCK && CVf_NAMED == 0x8000 && SVf_OOK == 0x02000000,
	       "as in walker.bpf.h");
_Static_assert(offsetof(PERL_CONTEXT, blk_sub.retop) == offsetof(PERL_CONTEXT, blk_eval.retop) &&
		       offsetof(PERL_CONTEXT, blk_sub.cv) == offsetof(PERL_CONTEXT, blk_format.cv),
	       "one offset serves each kind of context");

int main(void)
{
	IS(major, PERL_REVISION);
	IS(minor, PERL_VERSION);
	IS(interpreter_sz, sizeof(PerlInterpreter));
	AT(interpreter_cop, PerlInterpreter, Icurcop);
	AT(interpreter_stack, PerlInterpreter, Icurstackinfo);
	AT(stack_contexts, PERL_SI, si_cxstack);
	AT(stack_top, PERL_SI, si_cxix);
	AT(stack_previous, PERL_SI, si_prev);
	IS(context_sz, sizeof(PERL_CONTEXT));
	AT(context_cop, PERL_CONTEXT, blk_oldcop);
	AT(context_return, PERL_CONTEXT, blk_sub.retop);
	AT(context_sub, PERL_CONTEXT, blk_sub.cv);
	AT(cop_line, COP, cop_line);
	AT(cop_file, COP, cop_file);
	AT(value_flags, SV, sv_flags);
	AT(sub_flags, XPVCV, xcv_flags);
	AT(sub_glob, XPVCV, xcv_gv_u);
	AT(sub_package, XPVCV, xcv_stash);
	AT(glob_name, XPVGV, xiv_u.xivu_namehek);
	AT(glob_package, XPVGV, xnv_u.xgv_stash);
#if PERL_VERSION < 36
	AT(package_array, SV, sv_u.svu_hash);
	AT(package_last_bucket, XPVHV, xhv_max);
	AT(package_name, struct xpvhv_aux, xhv_name_u);
	AT(package_name_count, struct xpvhv_aux, xhv_name_count);
#else
	AT(package_name, struct xpvhv_with_aux, xhv_aux.xhv_name_u);
	AT(package_name_count, struct xpvhv_with_aux, xhv_aux.xhv_name_count);
#endif
	AT(key_length, HEK, hek_len);
	AT(key_text, HEK, hek_key);
}
