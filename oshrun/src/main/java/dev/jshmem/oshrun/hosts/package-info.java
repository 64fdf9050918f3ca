/** Hosts and their slots, as users and schedulers write them. */
@NullMarked
package dev.jshmem.oshrun.hosts;

import org.jspecify.annotations.NullMarked;
