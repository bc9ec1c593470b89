#include <EXTERN.h>
#include <perl.h>

#include "compare.h"
#include "runtimes/perl/layout.c"

_Static_assert(CXTYPEMASK == 0xf && CXt_NULL == 0 && CXt_SUB == 9 && CXt_FORMAT == 10 && CXt_EVAL == 11 &&
		       (CXp_EVALBLOCK | CXp_TRY) == 0xc0 && CVf_NAMED == 0x8000 && SVf_OOK == 0x02000000,
	       "as in walk_perl.h");
_Static_assert(offsetof(PERL_CONTEXT, blk_sub.retop) == offsetof(PERL_CONTEXT, blk_eval.retop) &&
		       offsetof(PERL_CONTEXT, blk_sub.cv) == offsetof(PERL_CONTEXT, blk_format.cv),
	       "one offset serves each kind of context");

int main(void)
{
	const struct perl_layout *layout = layout_find(perl_layouts, PERL_REVISION, PERL_VERSION)->offsets;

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
	AT(package_name, struct xpvhv_with_aux, xhv_aux.xhv_name_u);
	AT(package_name_count, struct xpvhv_with_aux, xhv_aux.xhv_name_count);
	AT(key_length, HEK, hek_len);
	AT(key_text, HEK, hek_key);
	return VERDICT;
}
