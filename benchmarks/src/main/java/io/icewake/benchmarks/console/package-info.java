/** How the index, the commands and the dashboard scale. */
@NullMarked
package io.icewake.benchmarks.console;

import org.jspecify.annotations.NullMarked;
