/** The streaming job that fills the SQL tables. */
@NullMarked
package io.icewake.console.load;

import org.jspecify.annotations.NullMarked;
