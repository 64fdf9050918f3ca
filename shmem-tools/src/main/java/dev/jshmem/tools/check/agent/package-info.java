/**
 * The Java agent of the checker. It rewrites the program's classes as they load, and a few of the JDK's, so that they call
 * the hooks in {@code watch}. It only adds calls, and keeps each method's stack map frames, so it loads no class itself.
 */
package dev.jshmem.tools.check.agent;
