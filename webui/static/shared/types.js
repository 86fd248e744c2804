// The shapes of what the device sends, as webui/state.py makes them. Only the type checker reads this.

/** @typedef {{caption: string, before: string | null, after: string | null, clip: string | null}} Picture */
/** @typedef {{title: string, rules: string[], scoring: string}} Preset */
/** @typedef {{side: string, chosen_side: string | null, hints: boolean, gentle: boolean, phone: boolean, invited: boolean}} Seating */
/** @typedef {{text: string, choices: string[], spots: string[], quiet: boolean, notice: boolean, picture: Picture | null}} Question */
/** @typedef {{name: string, problem: string | null, found: boolean, lost: boolean, hidden: string[], advice: string[]}} Camera */
/** @typedef {{levels: (string | null)[], free: number[], deciding: number | null, moves: string[], pace: string, wait: number}} Practice */

/**
 * @typedef {object} Foul
 * @property {string | null} player
 * @property {string | null} turn_of whose turn it was, if it was played out of turn
 * @property {boolean} gentle
 * @property {string} title
 * @property {string} move
 * @property {string} sentence
 * @property {"lying" | "taken-back" | "allowed"} fate
 * @property {string | null} rule that would allow it
 * @property {string[]} spots
 * @property {Picture | null} picture
 */

/**
 * A line of the log, and the table after it.
 * @typedef {object} Step
 * @property {string} words
 * @property {string} [move]
 * @property {string} [player]
 * @property {Foul | null} [foul]
 * @property {Record<string, string[]>} piles
 * @property {number[]} hands
 * @property {number} stock
 * @property {Picture[]} questions
 * @property {{card: string, spot: string, place: number}[]} brought its cards and where they lie now, in the last round
 */

/** @typedef {{players: string[], round: number, rounds: number, steps: Step[]}} Steps */

/**
 * What a score sheet needs, which a past match has too.
 * @typedef {object} Scores
 * @property {string[]} players
 * @property {string} scoring
 * @property {number} round
 * @property {boolean} round_over
 * @property {string | null} winner
 * @property {string[]} match_winners
 * @property {number} [pot]
 * @property {Record<string, number>} scores
 * @property {Record<string, number>[]} round_scores
 * @property {number[]} scored_rounds
 * @property {{round: number, player: string}[]} uncounted
 * @property {string[]} undeclared
 */

/**
 * This phone's own part. Only a seat whose hand is known has more than the first three.
 * @typedef {object} You
 * @property {boolean} host
 * @property {number | null} seat
 * @property {boolean} asking
 * @property {string[]} [hand]
 * @property {number | null} [missing]
 * @property {string | null} [conflict]
 * @property {boolean} [thinking]
 * @property {string | null} [trouble]
 * @property {boolean} [can_review]
 * @property {Record<string, any> | null} [hint]
 * @property {import("./review-types.js").Lesson[] | null} [review]
 * @property {import("./review-types.js").Chances | null} [chances]
 * @property {import("./review-types.js").Attempt | null} [attempt]
 */

/**
 * @typedef {object} Table
 * @property {string} boot
 * @property {number} serial
 * @property {string} version
 * @property {string} [match] its id
 * @property {"set-up" | "deal" | "play" | "scoring" | "finished"} phase
 * @property {Record<string, string[]>} piles by spot
 * @property {Record<string, {name: string, landing: string}>} places
 * @property {Record<string, number>} hands
 * @property {number} stock
 * @property {string | null} turn
 * @property {boolean} turn_guessed
 * @property {boolean} draws
 * @property {number | null} drawn_king
 * @property {number} circles_passed
 * @property {string[]} moves
 * @property {Record<string, any>[]} log
 * @property {string[]} reading
 * @property {Seating[]} seats
 * @property {number | null} target
 * @property {number | null} rounds
 * @property {boolean} played_out
 * @property {Record<string, string[]>} leftovers
 * @property {Record<string, number[]>} left_in_hand by the round's number
 * @property {string[]} rules_on
 * @property {Record<string, string>} house_rules
 * @property {string[]} draw_rules
 * @property {Record<string, {words: string, target: number}>} scorings
 * @property {Preset[]} presets
 * @property {boolean} paused
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {Foul | null} foul
 * @property {{number: number, cue: string, words: string} | null} call
 * @property {Question | null} question
 * @property {Record<string, any> | null} offer
 * @property {{shifts: any[], fits: any[]} | null} tips
 * @property {Camera | null} camera
 * @property {string | null} camera_kind null where the host cannot choose one
 * @property {Record<string, any>} panel
 * @property {Record<string, any>} health
 * @property {string[]} problems
 * @property {boolean} simulated
 * @property {You} you
 * @property {Practice} practice only on that page
 */

/** @typedef {Table & Scores} State */

export {};
