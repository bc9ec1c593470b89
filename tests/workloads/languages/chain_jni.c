/* Chain.java's way into C and back. */
#include <jni.h>

__attribute__((noinline)) void call_back(JNIEnv *env, jclass chain)
{
	(*env)->CallStaticVoidMethod(env, chain, (*env)->GetStaticMethodID(env, chain, "run", "()V"));
	(*env)->ExceptionDescribe(env);
}

JNIEXPORT void JNICALL Java_Chain_throughC(JNIEnv *env, jclass chain)
{
	call_back(env, chain);
	(*env)->ExceptionClear(env);
}
