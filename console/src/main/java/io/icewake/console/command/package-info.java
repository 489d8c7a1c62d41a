/** The commands that answer from the index. */
@NullMarked
package io.icewake.console.command;

import org.jspecify.annotations.NullMarked;
