/**
 * Programs that only the build runs, each on one thread: they write the typed arrays, fill the lib directory, merge the
 * modules and record a release's API. None of them is shipped.
 */
package dev.jshmem.buildtools;
