/** The {@code icewake} command. */
@NullMarked
package io.icewake.console;

import org.jspecify.annotations.NullMarked;
