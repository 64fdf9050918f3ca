/** Makes the random tests of every module repeatable. Any thread may call it. It is not shipped. */
@NullMarked
package dev.jshmem.testsupport;

import org.jspecify.annotations.NullMarked;
