/**
 * The client of PMIx, which calls the system's libpmix.
 *
 * <p>One thread at a time exchanges, and any thread may abort. Calls block in native code, so a virtual thread keeps
 * its carrier. The library runs a thread of its own.
 */
package dev.jshmem.bootstrap.pmix;
