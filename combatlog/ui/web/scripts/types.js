// The JSON that the server sends. Each type mirrors the Python struct of the same name. The page never loads this file.

/**
 * @typedef {[kind: string, label: string, text: string]} Flag
 * @typedef {[style: string, text: string][]} StyledLine
 * @typedef {[name: string, value: number | string, maximum: number | null]} Pool
 * @typedef {[action: number, flag: Flag]} ActionFlag
 * @typedef {{type: string} & Record<string, unknown>} Request
 */

/**
 * @typedef {object} Card
 * @property {string} name
 * @property {number} number
 * @property {string} side
 * @property {number | null} bar
 * @property {string} [at]
 * @property {Pool[]} [pools]
 * @property {string} [band]
 * @property {[tone: string, text: string][]} [chips]
 * @property {boolean} [fallen]
 * @property {boolean} [acted]
 * @property {boolean} [secret]
 * @typedef {Card & {key: string}} Unit
 */

/**
 * @typedef {object} BoardHeader
 * @property {number} battle
 * @property {string} name
 * @property {[number: number, title: string]} session
 * @property {number} round
 * @property {string} title
 * @property {string[]} field
 * @property {string[]} units
 * @property {string} active
 * @property {string[]} order
 * @property {[group: string, keys: string[]][]} groups
 * @property {[label: string, isOpen: boolean][]} rights
 * @property {string[][]} grid
 * @typedef {BoardHeader & {[key: `u:${string}`]: Card | undefined, [key: `s:${string}`]: string[] | undefined}} Board
 */

/**
 * @typedef {object} Frame
 * @property {number} action
 * @property {string[]} story
 * @property {Partial<Board>} board
 * @property {string[]} [why]
 * @property {Flag[]} [flags]
 * @property {string} [typed]
 * @property {boolean} [void]
 * @property {number} [player_number]
 * @property {boolean} [has_form]
 */

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {Request} [request]
 * @property {string[]} [query]
 * @property {Report} [report]
 * @property {string} [prompt]
 * @property {string} [field]
 * @property {string} [value]
 * @property {boolean} [needs_confirmation]
 * @property {string[]} [branches]
 *
 * @typedef {object} Entry
 * @property {StyledLine} line
 * @property {Flag[]} [flags]
 * @property {Button[]} [buttons]
 * @property {number} [depth]
 *
 * @typedef {object} Section
 * @property {string} title
 * @property {string} [note]
 * @property {string[][]} [table]
 * @property {Entry[]} [entries]
 * @property {StyledLine[]} [monospaced]
 * @property {Button[]} [buttons]
 * @property {string[]} [copyable]
 *
 * @typedef {{title: string, sections: Section[]}} Report
 */

/**
 * @typedef {[text: string, share: number | null]} Cell
 * @typedef {{type: "bars", title: string, heads: string[], tones: string[], rows: [string, string | null, Cell[]][], note: string}} Table
 * @typedef {[name: string, side: string | null, top: number, points: [number, number][], summary: string]} Series
 * @typedef {{type: "curves", title: string, first: number, last: number, rows: Series[]}} CurveChart
 * @typedef {{type: "falls", title: string, rows: [string, string | null, number, string, string[]][]}} FallList
 * @typedef {{title: string, battle: number, charts: (Table | CurveChart | FallList)[]}} StatsSection
 */

/**
 * @typedef {object} Choice
 * @property {string} unit
 * @property {string} key
 * @property {string} label
 * @property {string} group
 * @property {"none" | "units" | "square" | "position"} selects
 * @property {Flag[]} flags
 * @property {string} hint
 * @property {boolean} is_minor
 *
 * @typedef {object} ActionForm
 * @property {"action"} type
 * @property {"record" | "amend" | "insert" | "react" | "accept"} mode
 * @property {number} number
 * @property {string} unit
 * @property {string | null} choice
 * @property {string[]} [targets]
 * @property {Record<string, string>} [fields]
 * @property {string[]} [options]
 * @property {string} [position]
 *
 * @typedef {{label: string, flags: Flag[], area: string[]}} Target
 * @typedef {{name: string, label: string, value: string, placeholder: string, values: [string, string][], is_minor: boolean}} Field
 *
 * @typedef {object} Preview
 * @property {string} line
 * @property {StyledLine[]} lines
 * @property {Flag[]} flags
 * @property {boolean} has_odds
 * @property {string[]} [odds] Fetched separately, since they can take long.
 * @property {string} error
 *
 * @typedef {object} FormView
 * @property {Choice} choice
 * @property {string[]} targets
 * @property {string} position
 * @property {number | null} max_targets
 * @property {Record<string, Target>} units
 * @property {Record<string, Target>} positions
 * @property {string[]} range
 * @property {string[][]} grid
 * @property {[name: string, label: string, isChosen: boolean][]} options
 * @property {Field[]} fields
 * @property {Preview | null} preview
 */

/**
 * @typedef {{number: number, text: string, flags: Flag[], status: string, reason: string, line: string}} DeclarationView
 *
 * @typedef {object} Controls
 * @property {string} actor
 * @property {Choice[]} choices
 * @property {Choice[]} reactions
 * @property {DeclarationView[]} declarations
 * @property {number} [version]
 * @property {string} [branch]
 * @property {string} [error]
 * @property {Button} [advance]
 * @property {string} [free_branch_name]
 * @property {[name: string, title: string][]} [samples]
 * @property {boolean} [can_undo]
 * @property {boolean} [can_redo]
 *
 * @typedef {object} Update
 * @property {"update"} type
 * @property {number} start
 * @property {Frame[]} frames
 * @property {number} total
 * @property {number} checksum
 * @property {ActionFlag[]} [disputes]
 * @property {Controls} [controls]
 *
 * @typedef {{line: string, lines: StyledLine[], version?: number, branch?: string, report?: Report, tab?: string, simulation?: object}} Receipt
 * @typedef {Request | ActionForm | string} Submittable
 */

/**
 * @typedef {object} UnitView
 * @property {string} name
 * @property {[name: string, label: string, value: number][]} pools
 * @property {[name: string, label: string][]} kinds
 * @property {string[]} status_names
 * @property {Button[]} cures
 * @property {Button[]} buttons
 * @property {Section[]} sheet
 *
 * @typedef {{file: number, index: number, name: string, side: string, summary: string}} LibraryEntry
 * @typedef {{entries: LibraryEntry[], fields: Field[], position: Field | null, file: number, warnings: string[]}} Library
 * @typedef {{kind: string, field: Field}} Setting
 * @typedef {{buttons: Button[], settings: Setting[]}} TableMenu
 *
 * @typedef {object} Links
 * @property {{seat: string, name: string, url: string, qr_code: string, page_count: number}[]} links
 * @property {string} origin
 * @property {string[]} origins
 * @property {boolean} is_private
 * @property {boolean} accepts_legal
 *
 * @typedef {object} WinChanceGraph
 * @property {[action: number, win: number][]} curve
 * @property {[action: number, previousAction: number, summary: string][]} turning_points
 * @property {string} note
 */

/**
 * @typedef {object} Config
 * @property {boolean} gm
 * @property {boolean} live
 * @property {[name: string, label: string][]} rows
 * @property {Record<string, string>} messages
 * @property {Frame[]} frames
 * @property {number[]} steps
 * @property {ActionFlag[]} disputes
 * @property {ActionFlag[]} findings
 * @property {StatsSection[]} review
 * @property {Report} branches
 */

export {};
